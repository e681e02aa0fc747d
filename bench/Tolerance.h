// The comparison that most kernel tests use: one tolerance for every element.

#pragma once

#include "program/Program.h"

#include <llvm/ADT/BitVector.h>

namespace tilefuzz::bench {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Which elements of one parameter differ from those in `reference`. A float
/// may differ by `absolute + relative * |reference|`, and NaN matches NaN. An
/// integer or an infinity must be equal.
llvm::BitVector findBeyond(Tolerance tolerance, program::DType dtype,
                           const program::Bytes &values,
                           const program::Bytes &reference);

/// Whether it is a buffer without contents of its own.
inline bool isOutput(const program::Parameter &parameter) {
  return parameter.recipes.front().kind == program::Recipe::Kind::Poison;
}

} // namespace tilefuzz::bench
