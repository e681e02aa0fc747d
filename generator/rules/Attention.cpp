// Rules for attention, forward and backward.

#include "generator/Access.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Loop.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Product.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {
namespace {

/// The running maximum, sum and output of a softmax over blocks of keys.
class OnlineSoftmax {
public:
  OnlineSoftmax(Draft &draft, DType dtype, const Shape &output)
      : draft(draft), dtype(dtype), output(output) {
    Type rows = Type::number(dtype, {output[0]});
    double lowest = dtype == DType::F16 ? -6e4 : -1e20;
    double first = draft.dice.pick({-HUGE_VAL, lowest});
    peak = draft.carry("row_max", constant(draft, rows, first));
    total = draft.carry("row_sum", constant(draft, rows, 0));
    acc = draft.carry("acc", constant(draft, rows.withShape(output), 0));
  }

  void step(Product &product, ValueId scores, ValueId values) {
    using enum OpKind;
    OpKind exponential = draft.dice.pick({Exp, Exp2});
    Shape shape = draft.shapeOf(scores);
    ValueId top =
        cast(draft, apply(draft, ReduceMax, {scores}, {.axis = 1}), dtype);
    ValueId nextPeak = applyInAnyOrder(draft, Max, peak, top);
    ValueId centre = spreadAcross(
        draft, cast(draft, nextPeak, draft.dtypeOf(scores)), 1, shape);
    ValueId p =
        draft.emit("p", exponential, {apply(draft, Sub, {scores, centre})});
    ValueId decay =
        draft.emit("decay", exponential, {apply(draft, Sub, {peak, nextPeak})});
    ValueId nextTotal =
        apply(draft, Add,
              {apply(draft, Mul, {total, decay}),
               cast(draft, apply(draft, ReduceSum, {p}, {.axis = 1}), dtype)});
    ValueId kept =
        apply(draft, Mul, {acc, spreadAcross(draft, decay, 1, output)});
    ValueId weights = convert(draft, bend(draft, p), product.dtype);
    ValueId nextAcc =
        dtype == accumulatorOf(product.dtype)
            ? product.multiply(weights, values, kept)
            : apply(draft, Add,
                    {kept,
                     cast(draft, product.multiply(weights, values), dtype)});
    draft.yield(peak, nextPeak);
    draft.yield(total, nextTotal);
    draft.yield(acc, nextAcc);
  }

  /// Closes the loop, and divides the output by the sum.
  ValueId close() {
    Values last = closeLoop(draft, {acc, total});
    if (draft.dice.chance(0.5))
      return apply(draft, OpKind::Div,
                   {last[0], spreadAcross(draft, last[1], 1, output)});
    ValueId inverse =
        draft.emit("inverse", OpKind::Div,
                   {constant(draft, draft.typeOf(last[1]), 1), last[1]});
    return apply(draft, OpKind::Mul,
                 {last[0], spreadAcross(draft, inverse, 1, output)});
  }

private:
  Draft &draft;
  DType dtype;
  Shape output;
  ValueId peak, total, acc;
};

/// Sets the scores of the keys that do not exist to -inf.
ValueId maskKeys(Draft &draft, ValueId scores, Axis rows, const Axis &keys) {
  rows.isRagged = false;
  std::optional<ValueId> exists = boundsMask(draft, {rows, keys});
  if (!exists || !draft.style.allows("where.inf"))
    return scores;
  return maskWithInfinity(draft, *exists, scores, -HUGE_VAL);
}

} // namespace

void attention(Draft &draft, OpKind) {
  Product product(draft, halves | DTypeSet{DType::F32}, 0.75);
  Frame frame = product.drawFrame();
  Axis head = product.fixedAxis(product.k);
  ValueId q = product.factor("q", {frame[0], head});
  Axis keys = openTiledLoop(
      draft, {drawExtent(draft, 16, product.n), product.granule(), false});
  DType carried = draft.dice.chance(0.3) ? product.dtype : DType::F32;
  OnlineSoftmax softmax(draft, carried, shapeOf(frame));
  ValueId scores = product.multiply(q, product.factor("key", {head, keys}));
  scores = maskKeys(draft, scaleWithin(draft, scores, 4), frame[0], keys);
  ValueId values = product.factor("v", {keys, frame[1]});
  softmax.step(product, scores, values);
  product.finish(softmax.close());
}

/// One block of keys stays, and blocks of queries pass it. Each tile that
/// passes feeds two dots, once transposed.
void attentionBackward(Draft &draft, OpKind) {
  using enum OpKind;
  Product product(draft, halves, 0.75);
  Frame frame = frameFor(draft, {product.m, product.k}, product.granule());
  ValueId key = product.factor("key", frame);
  ValueId value = product.factor("v", frame);
  ValueId zeros = product.filled(shapeOf(frame), 0);
  Axis queries = openTiledLoop(
      draft, {drawExtent(draft, 16, product.n), product.granule()});
  Values sums = {draft.carry("dk", zeros), draft.carry("dv", zeros)};
  Shape square = {product.m, queries.extent};
  auto turned = [&](ValueId tile) { return apply(draft, Transpose, {tile}); };
  auto centred = [&](ValueId tile, std::string_view name, double bound) {
    ValueId row = load(draft, {queries}, DType::F32, {name, Role::Term});
    return apply(
        draft, Sub,
        {scaleWithin(draft, tile, bound),
         spreadAlong(draft, scaleWithin(draft, row, bound), 1, square)});
  };

  ValueId q = product.factor("q", {queries, frame[1]});
  ValueId scores = centred(product.multiply(key, turned(q)), "row_max", 2);
  ValueId p = draft.emit("p", draft.dice.pick({Exp, Exp2}), {scores});
  if (draft.wants(Theme::Masks, 0.5))
    p = apply(draft, Where,
              {drawPredicate(draft, {frame[0], queries}), p,
               product.filled(square, 0)});
  ValueId gradient = product.factor("d_out", {queries, frame[1]});
  ValueId weights = convert(draft, bend(draft, p), product.dtype);
  draft.yield(sums[1], product.accumulate(weights, gradient, sums[1]));
  ValueId dp = centred(product.multiply(value, turned(gradient)), "delta", 16);
  ValueId ds = convert(draft, draft.emit("ds", Mul, {p, dp}), product.dtype);
  draft.yield(sums[0], product.accumulate(ds, q, sums[0]));
  if (draft.dice.chance(0.3))
    product.finish(named(draft, "dq", product.multiply(turned(ds), key)));
  for (ValueId sum : closeLoop(draft, sums))
    deliver(draft, sum);
}

} // namespace tilefuzz::generator::rules
