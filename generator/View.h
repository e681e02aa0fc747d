// Puts the lanes of a tile in another shape, with reshapes and a transpose.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// One way from a shape to another with as many elements. It moves the lanes of
/// every tile alike, so offsets and their mask still agree after it.
///
/// From [8, 4] to [2, 16] it may be: reshape to [2, 4, 4], transpose in the
/// order (2, 0, 1), and reshape [4, 2, 4] to [2, 16].
class View {
public:
  View(Draft &draft, const Shape &from, Shape to);

  const Shape &shape() const { return to; }
  ValueId of(Draft &draft, ValueId tile) const;

private:
  Shape via, to;
  llvm::SmallVector<int, 4> order;
};

/// The most axes that a tile may get by being moved.
int mostAxes(const Draft &draft);

/// Another shape for the same elements: flat, with two axes merged or one cut
/// in two, without its extents of 1, with the axes reordered, or any.
Shape drawRegrouped(Draft &draft, const Shape &shape);

} // namespace tilefuzz::generator
