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
/// It is cheap, so it departs from the pattern more often than the others do.
void multiplyThenSum(Draft &draft, OpKind kind) {
  using enum OpKind;
  Dice &dice = draft.dice;
  auto departs = [&] { return dice.chance(0.12); };
  DType dtype = draft.style.drawDType(dice, dtypes::numbers, kind);
  Shape shape = drawShape(draft, dice.pick({2, 3}));
  // Compilers make a dot of it only at the sizes that tensor cores take.
  if (draft.repeats() <= 2 && dice.chance(0.6)) {
    int64_t most = std::min<int64_t>(16, draft.style.threads() / 8);
    shape = {16,
             dice.pick({most, most, int64_t(1), drawExtent(draft, 1, most)}),
             16};
    if (dice.chance(0.7))
      dtype = DType::F32;
  }
  int last = static_cast<int>(shape.size()) - 1;
  int axis = dice.chance(0.65) ? 1 : dice.pick({0, last});
  DType wide = shape[axis] <= 4 ? dtype : sumDType(dtype);
  Frame frame = frameFor(draft, shape);
  auto factor = [&](std::string_view name, int absent) {
    if (departs())
      absent = static_cast<int>(dice.between(0, last));
    Frame own = frame;
    // It may be repeated along a second axis too.
    if (departs())
      own[dice.below(own.size())] = {.size = {1}};
    own.erase(own.begin() + absent);
    return spreadAcross(
        draft,
        convert(draft, load(draft, own, dtype, {name, Role::Term}), wide),
        absent, shape);
  };
  Values factors = {
      last == 2
          ? factor("a", 2)
          : convert(draft, load(draft, frame, dtype, {"a", Role::Term}), wide),
      factor("b", 0)};
  if (departs())
    std::swap(factors[0], factors[1]);
  OpKind product = departs() ? dice.pick({Add, Sub}) : Mul;
  ValueId terms = bend(draft, apply(draft, product, factors));
  deliver(draft,
          apply(draft, departs() ? ReduceMax : kind, {terms}, {.axis = axis}));
}

} // namespace tilefuzz::generator::rules
