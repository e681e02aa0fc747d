// The Python for each op that has no region.

#pragma once

#include "harness/emit/Listing.h"
#include "harness/targets/triton/Dialect.h"
#include "harness/targets/triton/Signature.h"

namespace tilefuzz::harness::triton {

std::string pythonLiteral(program::DType dtype, program::Bits bits);

class PythonExpressions : protected emit::Listing {
protected:
  PythonExpressions(const program::Program &source, const Dialect &dialect);

  const Dialect dialect;
  const std::vector<KernelParameter> signature = signatureOf(program);

  void defineScalar(const std::string &name, const std::string &integer,
                    program::DType dtype);
  /// `more` follows the arguments of `tl.full`.
  void printConstant(const program::Op &op, std::string_view more = "");
  std::vector<std::string>
  numbers(llvm::ArrayRef<program::ValueId> values) const;
  const std::string &operand(const program::Op &op, size_t index) const;
  std::string expression(const program::Op &op) const;

private:
  const std::vector<const program::Op *> defining;
  /// By value, its uses other than as an index operand.
  std::vector<int> namedUses;
  const std::set<program::ValueId> alone;

  void printConstantWithoutFull(const std::string &name,
                                const program::Type &type, program::Bits bits);
  std::string indices(llvm::ArrayRef<program::ValueId> values) const;
  std::string expand(const program::Op &op) const;
  std::string transpose(const program::Op &op) const;
  /// Triton's divisibility is that of the start of each run, so a new length of
  /// run needs it stated again.
  std::string hint(const program::Op &op) const;
  std::string arithmetic(const program::Op &op) const;
  std::string sort(const program::Op &op) const;
  std::string where(const program::Op &op) const;
  std::string cast(const program::Op &op) const;
  std::string accessOptions(const program::Op &op) const;
  /// Triton treats an i1 in memory as an i8, and does not always convert it.
  std::string load(const program::Op &op) const;
  std::string store(const program::Op &op) const;
  std::string atomic(const program::Op &op) const;
  std::string blockPointer(const program::Op &op) const;
  /// Triton takes only the number 1 for the last stride.
  std::string descriptor(const program::Op &op) const;
  std::string descriptorAccess(const program::Op &op) const;
  std::string dot(const program::Op &op) const;
  std::string scaledDot(const program::Op &op) const;
};

} // namespace tilefuzz::harness::triton
