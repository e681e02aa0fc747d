// The shapes of tiles, and where they lie in their arrays.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// Compilers vectorise and pipeline an access whose sizes, strides and base are
/// all multiples of this.
inline constexpr int64_t alignment = 16;

/// A power of two from `least` to `most`, or `least` if that is more.
int64_t drawExtent(Draft &draft, int64_t least, int64_t most);

/// The most elements that a new tile may have in the innermost scope.
int64_t roomForTile(const Draft &draft);

/// A tile of at least `leastRank` axes.
Shape drawShape(Draft &draft, int leastRank = 1);
/// The same, with this many elements.
Shape drawShapeOf(Draft &draft, int64_t elements, int leastRank = 1);

Shape shapeOf(const Frame &frame);

/// Gives the kernel's body a Sweep for each axis of the grid.
void sweepGrid(Draft &draft);

/// Every Sweep around the innermost scope, outermost first.
std::vector<Sweep> sweepsOf(const Draft &draft);

/// The least scale at which successive positions of `sweep` are `distance`
/// apart.
int64_t scaleFor(const Sweep &sweep, int64_t distance);

/// An axis whose tiles follow `sweep`, if there is one. Its size is a multiple
/// of `granule`.
Axis drawAxis(Draft &draft, int64_t extent, const Sweep *sweep,
              int64_t granule = 1);

/// The same tiles, in an array that holds all of their lanes.
Frame unbounded(Frame frame);

/// Usually the frame that tiles of this shape had before, so that loads and
/// stores share their sizes, indices and masks as they do in real kernels.
Frame frameFor(Draft &draft, const Shape &shape, int64_t granule = 1);

} // namespace tilefuzz::generator
