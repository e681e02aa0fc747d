// Rules for the straight-line idioms that optimisers know.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {

void softmax(Draft &draft, OpKind kind) {
  using enum OpKind;
  ValueId x = operandFor(draft, Exp, 1, Role::Term);
  x = convert(draft, x, sumDType(draft.dtypeOf(x)));
  x = scaleWithin(draft, x, 4);
  Shape shape = draft.shapeOf(x);
  if (draft.wants(Theme::Masks, 0.6) && draft.style.allows("where.inf"))
    x = maskWithInfinity(draft, drawPredicate(draft, frameFor(draft, shape)), x,
                         -HUGE_VAL);
  int last = static_cast<int>(shape.size()) - 1;
  auto reduced = [&](OpKind reduction, ValueId tile) {
    int axis = usually(draft, last, {0});
    return spreadAcross(draft, apply(draft, reduction, {tile}, {.axis = axis}),
                        axis, shape);
  };
  ValueId peak = reduced(usually(draft, kind, {ReduceMin}), x);
  ValueId centred = bend(draft, apply(draft, Sub, {x, peak}));
  ValueId p = draft.emit("p", draft.dice.pick({Exp, Exp2}), {centred});
  ValueId total = reduced(ReduceSum, p);
  OpKind normalise = usually(draft, Div, {Mul, Sub});
  deliver(draft, draft.emit("softmax", normalise, {bend(draft, p), total}));
}

/// Quantised numbers are loaded in whole vectors and widened. They are often
/// written out with their padding, or scaled.
void dequantize(Draft &draft, OpKind) {
  using enum DType;
  DType narrow =
      draft.dice.pick({F8E4M3, F8E4M3, F8E4M3, F8E5M2, F8E5M2, F8E5M2, I8, U8});
  DType wide = draft.dice.pick({F16, F16, BF16, F32});
  Shape shape = drawShape(draft, 2);
  bool isAligned = draft.dice.chance(0.8);
  if (int64_t elements = elementCount(shape); isAligned && elements >= 256) {
    int64_t columns = drawExtent(draft, 32, 128);
    shape = {elements / columns, columns};
  }
  Frame frame = frameFor(draft, shape);
  if (isAligned)
    frame.back() = drawAxis(draft, shape.back(), nullptr, alignment);
  ValueId tile = load(draft, frame, narrow, {.isAligned = isAligned});
  tile = convert(draft, bend(draft, tile), wide);
  deliver(draft, tile);
  if (draft.dice.chance(0.7))
    store(draft, unbounded(frame), tile);
  else
    deliver(draft, combine(draft, OpKind::Mul, tile, partnerOf(draft, tile)));
}

/// The value is scaled so that a sum in f16 stays finite.
void atomic(Draft &draft, OpKind kind) {
  ValueId x = scaleWithin(draft, operandFor(draft, kind, 0, Role::Term), 256);
  update(draft, kind, x);
}

/// A matrix product, or one of a matrix and a vector, written without `dot`.
void multiplyThenSum(Draft &draft, OpKind kind) {
  DType dtype = draft.style.drawDType(draft.dice, dtypes::numbers, kind);
  Shape shape = drawShape(draft, draft.dice.pick({2, 3}));
  // Compilers make a dot of it only at the sizes that tensor cores take.
  if (shape.size() == 3 && draft.repeats() == 1 &&
      draft.style.launch.warps >= 4 && draft.dice.chance(0.5))
    shape = {16, 16, 16};
  Frame frame = frameFor(draft, shape);
  auto factor = [&](std::string_view name, std::optional<int> absent) {
    Frame own = frame;
    if (absent)
      own.erase(own.begin() + *absent);
    ValueId tile = convert(draft, load(draft, own, dtype, {name, Role::Term}),
                           sumDType(dtype));
    return absent ? spreadAcross(draft, tile, *absent, shape) : tile;
  };
  ValueId a =
      factor("a", shape.size() == 3 ? std::optional(usually(draft, 2, {1}))
                                    : std::nullopt);
  ValueId b = factor("b", 0);
  OpKind product = usually(draft, OpKind::Mul, {OpKind::Add, OpKind::Sub});
  ValueId terms = bend(draft, applyInAnyOrder(draft, product, a, b));
  int axis = usually(draft, 1, {0, static_cast<int>(shape.size()) - 1});
  deliver(draft, apply(draft, usually(draft, kind, {OpKind::ReduceMax}),
                       {terms}, {.axis = axis}));
}

} // namespace tilefuzz::generator::rules
