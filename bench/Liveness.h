// Which lanes of an op's operands the live lanes of its result depend on.

#pragma once

#include "bench/Trace.h"

namespace tilefuzz::bench {

/// One run of an op, for one of its results.
struct Step {
  /// Null where a loop or a branch hands its one operand on as `result`.
  const program::Op *op;
  llvm::SmallVector<Execution *, 4> operands;
  /// Null for an op that writes memory, and for the bounds of a loop or a
  /// condition. All their lanes count as live.
  Execution *result;
};

void markOperands(const Step &step);

} // namespace tilefuzz::bench
