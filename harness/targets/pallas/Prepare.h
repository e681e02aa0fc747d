// Rewrites what Pallas cannot say, and Triton can, into ops that it has.
//
// Triton's `legalize` follows, with `dialect`. Both go from Program to Program,
// so the oracle can check them.

#pragma once

#include "harness/targets/triton/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::pallas {

inline constexpr triton::Dialect dialect = {
    .blockPointers = false, .descriptors = false, .flip = false};

/// The reduction that a `reduce` or a `scan` spells out, if its combiner is one
/// `add`, `min` or `max` of its two sides.
std::optional<program::OpKind> plainReduction(const program::Op &op);

/// Afterwards each `for` counts up by 1, each `fma` is on a tile of f32 or f64,
/// each `scan` runs forward, and there is no `reduce`. `program` has no gap.
program::Program prepare(program::Program program);

} // namespace tilefuzz::harness::pallas
