// The other ways in which Triton's users write an op, which `spell` asks for.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness::triton {

/// A Python expression, and the values that it names.
struct Phrase {
  std::string text;
  program::Values uses;
};

/// Nothing if the op has no such advice, or if it does not fit. One phrase may
/// cover several ops, as `tl.softmax` does. Both arrays are by ValueId.
std::optional<Phrase> idiomFor(const program::Program &program,
                               llvm::ArrayRef<const program::Op *> defining,
                               llvm::ArrayRef<std::string> names,
                               const program::Op &op);

/// `tl.f(subject, ...)` as `subject.f(...)`, if tensors have that method.
std::string asMethod(const std::string &call, const std::string &subject);

} // namespace tilefuzz::harness::triton
