// The Triton IR for types, and for each op that has no region.

#pragma once

#include "harness/emit/Listing.h"
#include "harness/targets/triton/Dialect.h"
#include "harness/targets/triton/Signature.h"

namespace tilefuzz::harness::triton {

/// An attribute dictionary with a space before it, or nothing.
std::string dictionary(llvm::ArrayRef<std::string> entries);

class IrExpressions : protected emit::Listing {
protected:
  IrExpressions(const program::Program &source, Arch arch,
                const Dialect &dialect);

  const Dialect dialect;
  const std::vector<KernelParameter> signature = signatureOf(program);

  std::string type(const program::Type &of) const;
  std::string type(program::ValueId value) const;
  std::string types(llvm::ArrayRef<program::ValueId> values) const;
  /// No name from a program has a dot.
  std::string newName();
  std::string temporary(const std::string &expression);
  /// Floats go by their bits, the only notation that MLIR has for all of them.
  std::string constant(const program::Type &of, program::Bits bits) const;
  /// With no `combiner`, the axis must have one element.
  std::string reduction(const std::string &value, const program::Type &from,
                        int axis, std::string_view combiner);
  /// Prints any ops that it needs first.
  std::string expression(const program::Op &op);
  std::string reshape(const std::string &value, const program::Type &from,
                      const program::Type &to) const;

private:
  Arch arch;
  int temporaries = 0;

  std::string isNonZero(const std::string &value, const program::Type &of);
  std::string convert(program::ValueId value, program::DType to) const;
  std::string retype(std::string_view opName, const program::Op &op,
                     std::string_view attributes = "") const;
  std::string arithmetic(const program::Op &op);
  std::string cast(const program::Op &op);
  std::string fpToFp(const program::Op &op, std::string_view mode);
  /// The operand at `dataIndex`, if there is one, holds elements of memory.
  std::string access(std::string_view opName, const program::Op &op,
                     size_t dataIndex);
  std::string load(const program::Op &op);
  std::string atomic(const program::Op &op);
  /// The IR has no minimum or maximum of floats in memory. Their bits are
  /// ordered as signed integers if positive, and against unsigned ones if not.
  std::string atomicOnBits(const program::Op &op);
  /// The values as i64, with commas between them.
  std::string widened(llvm::ArrayRef<program::ValueId> values);
  std::string descriptor(const program::Op &op);
  std::string descriptorAccess(const program::Op &op) const;
  std::string blockPointer(const program::Op &op);
  /// With the settings that the Python front end would choose.
  std::string dot(const program::Op &op) const;
  std::string scaledDot(const program::Op &op) const;
};

} // namespace tilefuzz::harness::triton
