// Opens loops with bounds of every kind, and closes them.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// Opens a loop that counts up or down, with no trip or a few. In some programs
/// this and the next are `while` loops.
void openCountedLoop(Draft &draft);

struct Tiling {
  int64_t extent;
  /// What the size is a multiple of.
  int64_t granule = 1;
  /// Whether the last input set may make no trip.
  bool mayBeEmpty = true;
};

/// Opens a loop over the tiles of a new axis, and returns the axis.
Axis openTiledLoop(Draft &draft, const Tiling &tiling);

/// Opens a loop over the tiles of a matrix, which the instances along an axis
/// of the grid share among them, and returns their frame.
Frame openPersistentLoop(Draft &draft, const Shape &shape, int64_t granule);

/// Stores what the body leaves unused, closes the loop, and returns the last
/// values of the carried `arguments`.
Values closeLoop(Draft &draft, llvm::ArrayRef<ValueId> arguments);

} // namespace tilefuzz::generator
