// Rules that rearrange the elements of a tile.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"
#include "program/Builder.h"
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
  Shape shape = draft.shapeOf(x);
  if (shape.back() != 2) {
    require(shape.back() > 2 && shape.size() < limits::usualRank);
    bool takesHalves = draft.dice.chance(0.35);
    shape.back() /= 2;
    shape.insert(shape.end() - takesHalves, 2);
    x = reshape(draft, x, shape);
    if (takesHalves)
      x = apply(draft, OpKind::Transpose, {x});
  }
  Values parts = draft.add("half", makeOp(draft.program, kind, {x}));
  deliver(draft, parts[0]);
  deliver(draft, parts[1]);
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

/// Indices of `shape`: from memory, or computed from one or two of its axes.
static ValueId drawPicks(Draft &draft, const Shape &shape, int axis) {
  if (draft.dice.chance(0.5))
    return load(draft, Type::number(DType::I32, shape), {.name = "picks"});
  Frame frame = frameFor(draft, shape);
  auto along = [&](size_t number) {
    Index index = scramble(draft, indexOf(draft, frame, number));
    return spreadAlong(draft, index.value, number, shape);
  };
  ValueId picks = along(axis);
  if (shape.size() > 1 && draft.dice.chance(0.5))
    picks =
        apply(draft, OpKind::Add, {picks, along((axis + 1) % shape.size())});
  return picks;
}

void gather(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1);
  Shape shape = draft.shapeOf(x);
  int axis = static_cast<int>(draft.dice.below(shape.size()));
  int64_t extent = shape[axis];
  require(extent > 1);
  if (draft.dice.chance(0.4)) {
    bool hasRoom = 2 * elementCount(shape) <= roomForTile(draft);
    shape[axis] = drawExtent(draft, 1, hasRoom ? 2 * extent : extent);
  }
  ValueId picks = applyConstant(draft, OpKind::And,
                                drawPicks(draft, shape, axis), extent - 1);
  deliver(draft, apply(draft, kind, {x, picks}, {.axis = axis}));
}

} // namespace tilefuzz::generator::rules
