// Keeps a few programs of a grid.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness::capture {

using Grid = std::array<uint32_t, 3>;

struct GridCut {
  Grid kept;
  /// Whether the last that is kept along each axis is that axis's last, where
  /// masks matter. The others are the first.
  bool keepsEnds = false;
};

/// At most `programs` of `grid`, shared evenly among its axes.
Grid shrink(const Grid &grid, int64_t programs);

/// Each program that stays sees the ids that it had in the whole grid.
void cutGrid(program::Program &program, const GridCut &cut);

} // namespace tilefuzz::harness::capture
