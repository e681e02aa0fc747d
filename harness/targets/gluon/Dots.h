// Decides which unit computes a dot, and in which layouts.

#pragma once

#include "harness/targets/gluon/Plan.h"

namespace tilefuzz::harness::gluon {

struct DotPlan {
  /// Its kind chooses the unit: blocked for `dot_fma`, version 2 for `mma_v2`,
  /// version 3 for `warpgroup_mma`, and tensor memory for `tcgen05_mma`.
  Layout accumulator;
  /// What the factors are widened to, where the unit lacks their own dtype.
  program::DType dtype;
  /// Left, then right. One that has none is in registers.
  std::array<std::optional<SharedLayout>, 2> buffers;
};

/// Follows `plan` as far as the dot and the machine allow. Without a layout it
/// takes `mma_v2` where that is exact enough, and otherwise `dot_fma`.
DotPlan planDot(const program::Program &program, const program::Op &dot,
                const Plan &plan, Arch arch);

} // namespace tilefuzz::harness::gluon
