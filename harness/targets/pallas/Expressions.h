// The JAX for each op that is neither a loop nor a branch.

#pragma once

#include "harness/emit/Listing.h"
#include "harness/targets/pallas/Pointers.h"

#include <set>

namespace tilefuzz::harness::pallas {

/// A pointer's variable holds its i32 indices into the ref of its buffer. They
/// wrap, which changes none that is inside the buffer.
class Expressions : protected emit::Listing {
protected:
  explicit Expressions(const program::Program &source);

  const Bases bases;
  /// By a parameter's value, the ref through which it is accessed.
  std::map<program::ValueId, std::string> refs;

  /// A name like `wanted` that nothing else has.
  std::string freshName(std::string wanted);
  /// Says whether `op` gives a pointer whose indices need no statement: all
  /// zeros, or the offsets that were added to those. It then names the result.
  bool namesPointer(const program::Op &op);
  std::string expression(const program::Op &op) const;

  static std::string_view dtypeName(program::DType dtype) {
    return emit::dtypeIn(emit::Library::Jax, dtype);
  }

  template <typename Range>
  static std::string tuple(const Range &items) {
    return fmt::format("({}{})", fmt::join(items, ", "),
                       std::size(items) == 1 ? "," : "");
  }

private:
  const std::vector<const program::Op *> defining;
  std::set<std::string> taken;
  /// The pointers to the start of their buffer.
  std::set<program::ValueId> starts;

  void markStart(program::ValueId pointer);
  const std::string &operand(const program::Op &op, size_t index) const {
    return names[op.operands[index]];
  }
  static std::string constant(const program::Type &type, program::Bits bits);
  std::string cast(const program::Op &op) const;
  std::string offsets(const program::Op &op) const;
  std::string range(const program::Op &op) const;
  std::string hint(const program::Op &op) const;
  std::string arithmetic(const program::Op &op) const;
  std::string fma(const program::Op &op) const;
  std::string access(const program::Op &op) const;
  std::string dot(const program::Op &op) const;
};

} // namespace tilefuzz::harness::pallas
