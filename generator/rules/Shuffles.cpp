// Rules that rearrange the elements of a tile.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"
#include "program/Limits.h"

#include <bit>

namespace tilefuzz::generator::rules {

void reshapeTile(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1);
  Shape shape = drawShapeOf(draft, draft.typeOf(x).elements());
  require(shape != draft.shapeOf(x));
  draft.offer(reshape(draft, x, shape));
}

void flip(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1);
  int axis = static_cast<int>(draft.dice.below(draft.typeOf(x).rank()));
  draft.offer(apply(draft, kind, {x}, {.axis = axis}));
}

/// The pairs are often laid out along the last axis, which interleaves the two.
void join(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  Type type = draft.typeOf(x);
  require(type.rank() < limits::usualRank &&
          type.elements() <= 16 * draft.style.threads() &&
          type.elements() <= roomForTile(draft));
  ValueId pairs = apply(draft, kind, {x, partnerOf(draft, x)});
  if (!type.isScalar() && draft.dice.chance(0.4)) {
    type.shape.back() *= 2;
    pairs = reshape(draft, pairs, type.shape);
  }
  deliver(draft, pairs);
}

/// A longer last axis is cut into pairs first: neighbours, or its two halves.
void split(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1);
  for (ValueId half :
       halve(draft, x, draft.typeOf(x).rank() - 1, draft.dice.chance(0.35)))
    deliver(draft, half);
}

/// A step of a sort: the tile is cut into extents of 2, and each pair along one
/// of them is swapped, or gives its greater element.
void cutIntoPairs(Draft &draft, OpKind) {
  ValueId x = operandFor(draft, OpKind::ReduceMax, 1);
  Shape shape = draft.shapeOf(x);
  int rank = std::countr_zero(uint64_t(elementCount(shape)));
  require(rank > limits::usualRank);
  OpKind step = draft.dice.pick({OpKind::Flip, OpKind::ReduceMax});
  ValueId cube = apply(draft, step, {reshape(draft, x, Shape(rank, 2))},
                       {.axis = static_cast<int>(draft.dice.below(rank))});
  if (step != OpKind::Flip)
    shape = {elementCount(shape) / 2};
  deliver(draft, reshape(draft, cube, shape));
}

void gather(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1);
  Type type = draft.typeOf(x);
  int axis = static_cast<int>(draft.dice.below(type.rank()));
  int64_t count = type.shape[axis];
  if (count == 1 || draft.dice.chance(0.4))
    count = drawExtent(draft, 1,
                       count * std::clamp<int64_t>(
                                   roomForTile(draft) / type.elements(), 1, 8));
  deliver(draft, gatherAlong(draft, x, axis, count));
}

} // namespace tilefuzz::generator::rules
