// Rewrites what Pallas alone cannot say into ops that it has.
//
// `legalize` follows, with `repertoire`. Both go from Program to Program,
// so the oracle can check them.

#pragma once

#include "harness/emit/Legalize.h"

namespace tilefuzz::harness::pallas {

inline constexpr emit::Repertoire repertoire = {
    .blockPointers = false,
    .descriptors = false,
    .flip = false,
    .scalarJoin = false,
    .roundings = emit::Repertoire::Roundings::None};

/// The reduction that a `reduce` or a `scan` spells out, if its combiner is one
/// `add`, `min` or `max` of its two sides.
std::optional<program::OpKind> plainReduction(const program::Op &op);

/// Afterwards each `for` counts up by 1, each `fma` is on a tile of f32 or f64,
/// each `scan` runs forward, and there is no `reduce`. `program` has no gap.
program::Program prepare(program::Program program);

} // namespace tilefuzz::harness::pallas
