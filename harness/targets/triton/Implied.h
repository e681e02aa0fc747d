// What an operand can be written as, where Triton implies the rest.
//
//   wide = cast x : f32[8]
//   all = splat s : f32[8]
//   y = mul wide, all shapes(implied) dtypes(implied)      y = x * s
//
// The rules are those of "Triton Semantics", and of the pages of `tl.load` and
// `tl.store`.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness::triton {

struct Written {
  program::ValueId value;
  /// The value is a constant, to be written as a Python number.
  bool isNumber = false;
};

/// One for each operand, with as much left out as the op's advice asks for.
/// `defining` is by ValueId. `isOnlyStored` says that nothing else uses the
/// op's result.
llvm::SmallVector<Written, 4>
writtenOperands(const program::Program &program,
                llvm::ArrayRef<const program::Op *> defining,
                const program::Op &op, bool isOnlyStored);

} // namespace tilefuzz::harness::triton
