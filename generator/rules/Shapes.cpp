// Rules that move elements between lanes: spreads, transposes and reductions.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"
#include "program/Limits.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator::rules {

/// A spread tile repeats itself, so it is usually merged with one that varies.
static void deliverSpread(Draft &draft, ValueId repeated) {
  DType dtype = draft.dtypeOf(repeated);
  if (isFp8(dtype) || draft.dice.chance(0.25)) {
    draft.offer(repeated);
    return;
  }
  ValueId varied = partnerOf(draft, repeated);
  deliver(draft, combine(draft, drawMerge(draft, dtype), varied, repeated));
}

void splat(Draft &draft, OpKind kind) {
  std::optional<ValueId> scalar = pick(draft, std::mem_fn(&Type::isScalar));
  if (!scalar)
    scalar = loadOperand(draft, Type::number(draft.style.drawDType(
                                    draft.dice, dtypes::all, kind)));
  deliverSpread(draft, spread(draft, *scalar, drawShape(draft)));
}

static ValueId expandAnywhere(Draft &draft, ValueId x) {
  int rank = draft.typeOf(x).rank();
  require(rank < limits::usualRank);
  return draft.emit("expanded", OpKind::Expand, {x},
                    {.axis = static_cast<int>(draft.dice.between(0, rank))});
}

void expand(Draft &draft, OpKind kind) {
  draft.offer(expandAnywhere(draft, operandFor(draft, kind, 1)));
}

void broadcast(Draft &draft, OpKind kind) {
  int64_t room = roomForTile(draft);
  std::optional<ValueId> found = pick(draft, [&](const Type &type) {
    return !type.isScalar() && 2 * type.elements() <= room;
  });
  if (!found) {
    DType dtype = draft.style.drawDType(draft.dice, dtypes::all, kind);
    found = loadOperand(draft, Type::number(dtype, {drawExtent(draft, 2, 32)}));
  }
  ValueId x = *found;
  if (!llvm::is_contained(draft.shapeOf(x), 1))
    x = expandAnywhere(draft, x);
  Shape shape = draft.shapeOf(x);
  for (int64_t &extent : shape)
    if (extent == 1 && 2 * elementCount(shape) <= room)
      extent = drawExtent(draft, 2, room / elementCount(shape));
  deliverSpread(draft, spread(draft, x, shape));
}

void transpose(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 2);
  llvm::SmallVector<int, 4> order = defaultOrder(kind, draft.typeOf(x).rank());
  if (order.size() > 2)
    draft.dice.shuffle(order);
  draft.offer(apply(draft, kind, {x}, {.order = order}));
}

void argReduce(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1, Role::Term);
  // As with `axis=None`.
  if (draft.typeOf(x).rank() > 1 && draft.dice.chance(0.4))
    x = reshape(draft, x, {draft.typeOf(x).elements()});
  int axis = static_cast<int>(draft.dice.below(draft.typeOf(x).rank()));
  deliver(draft, apply(draft, kind, {x}, {.axis = axis}));
}

void reduce(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1, Role::Term);
  Type type = draft.typeOf(x);
  int axis = static_cast<int>(draft.dice.below(type.rank()));
  if (kind == OpKind::ReduceSum && type.shape[axis] > 16)
    x = convert(draft, x, sumDType(type.dtype));
  ValueId reduced = apply(draft, kind, {x}, {.axis = axis});
  deliver(draft, reduced);
  if (draft.dice.chance(0.35))
    deliver(draft, combine(draft, drawMerge(draft, type.dtype), x,
                           spreadAcross(draft, reduced, axis, type.shape)));
}

void histogram(Draft &draft, OpKind kind) {
  int64_t bins = drawExtent(draft, 1, 512);
  ValueId x =
      applyConstant(draft, OpKind::And, operandFor(draft, kind, 1), bins - 1);
  Type type = Type::number(DType::I32, {draft.typeOf(x).elements()});
  require(type.elements() <= 32 * draft.style.threads());
  Values operands = {reshape(draft, x, type.shape)};
  if (draft.dice.chance(0.4) && draft.style.allows("histogram.mask"))
    operands.push_back(loadOperand(draft, type.withDType(DType::I1)));
  deliver(draft,
          draft.emit("counts", kind, operands, {}, type.withShape({bins})));
}

} // namespace tilefuzz::generator::rules
