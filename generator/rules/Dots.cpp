// Rules for matrix products: a single one, and the kernels that are built on
// them.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Loop.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {
namespace {

constexpr DTypeSet halves = {DType::F16, DType::BF16};

/// The dots of one rule: their operands' dtype and their extents.
class Product {
public:
  /// `tuned` is the chance of plain, aligned loads.
  Product(Draft &draft, DTypeSet legal, double tuned)
      : draft(draft),
        dtype(draft.style.drawDType(draft.dice, legal, OpKind::Dot)),
        isAligned(draft.dice.chance(tuned)) {
    if (dtype == DType::F32 && draft.style.allows("dot.tf32") &&
        draft.dice.chance(0.6))
      precision = Precision::Tf32;
    isSmall = !isAligned && draft.wants(Theme::TinyTiles, 0.2);
    drawExtents();
  }

  Draft &draft;
  DType dtype;
  bool isAligned;
  bool isSmall = false;
  Precision precision = Precision::Ieee;
  int64_t m = 1, n = 1, k = 1;

  /// Tensor cores take 32 bytes of a row at a time.
  int64_t leastDepth() const {
    if (isSmall)
      return 1;
    return bitWidth(dtype) == 8 ? 32 : 16;
  }
  int64_t granule() const { return isAligned ? alignment : 1; }
  Axis fixedAxis(int64_t extent) {
    return drawAxis(draft, extent, nullptr, granule());
  }

  /// Loads an operand, at times transposed or from a narrower dtype.
  ValueId factor(std::string_view name, Frame frame) {
    bool isTurned = draft.dice.chance(0.12) || bends(draft);
    if (isTurned)
      std::swap(frame[0], frame[1]);
    DType stored = dtype;
    if (isFloat(dtype) && draft.wants(Theme::Casts, 0.3))
      stored = draft.style.drawDType(
          draft.dice, dtypes::floats | dtypes::fp8 | DTypeSet{DType::I8},
          OpKind::Load);
    ValueId tile = load(draft, frame, stored, {name, Role::Term, isAligned});
    if (isTurned)
      tile = apply(draft, OpKind::Transpose, {tile});
    return bend(draft, convert(draft, tile, dtype));
  }

  ValueId filled(const Shape &shape, double value) {
    return constant(draft, Type::number(accumulatorOf(dtype), shape), value);
  }

  /// Zeros, another constant, or a tile from memory.
  ValueId start(const Frame &frame) {
    if (draft.dice.chance(0.6))
      return filled(shapeOf(frame), draft.dice.pick({0, 0, 100, -64}));
    return load(draft, frame, accumulatorOf(dtype), {"c", Role::Term});
  }

  ValueId multiply(ValueId a, ValueId b, std::optional<ValueId> sum = {}) {
    if (!sum)
      sum = filled({draft.shapeOf(a)[0], draft.shapeOf(b)[1]}, 0);
    return apply(draft, OpKind::Dot, {a, b, *sum}, {.precision = precision});
  }

  /// `sum + a b`, inside the dot or after it.
  ValueId accumulate(ValueId a, ValueId b, ValueId sum) {
    if (draft.dice.chance(0.7))
      return multiply(a, b, bend(draft, sum));
    ValueId product = bend(draft, multiply(a, b));
    OpKind kind = usually(draft, OpKind::Add, {OpKind::Sub, OpKind::Max});
    return applyInAnyOrder(draft, kind, sum, product);
  }

  /// Offers a result, and often its narrowed form.
  void finish(ValueId result) {
    deliver(draft, result);
    if (dtype != DType::I8 && draft.dice.chance(0.35))
      deliver(draft, convert(draft, result, dtype));
  }

private:
  void drawExtents() {
    if (isSmall) {
      for (int64_t *extent : {&m, &n, &k})
        *extent = drawExtent(draft, 1, 16);
      return;
    }
    int warps = draft.style.launch.warps;
    int64_t room = roomForTile(draft);
    // A dot that misses the tensor cores is unrolled into this many products.
    int64_t products = 512 * 32 * warps;
    // Hopper's warpgroup instructions need 64 rows and 4 warps.
    if (warps >= 4 && draft.repeats() <= 2 && draft.dice.chance(0.45))
      m = room >= 4096 ? draft.dice.pick({64, 128}) : 64;
    else
      m = drawExtent(draft, 16, std::min<int64_t>(32, room / 16));
    n = drawExtent(
        draft, 16,
        std::min<int64_t>({64, room / m, products / (m * leastDepth())}));
    k = drawExtent(
        draft, leastDepth(),
        std::min<int64_t>({64, room / std::max(m, n), products / (m * n)}));
  }
};

/// Mostly the dtypes that every tensor core takes.
DTypeSet drawLegal(Draft &draft, DTypeSet all) {
  return draft.dice.chance(0.35) ? halves : all;
}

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

void dot(Draft &draft, OpKind kind) {
  Product product(draft, drawLegal(draft, info(kind).dtypes), 0.3);
  std::optional<ValueId> found = pick(draft, [&](const Type &type) {
    return type.rank() == 2 && type.dtype != DType::I1 &&
           std::min(type.shape[0], type.shape[1]) >= product.leastDepth() &&
           std::max(type.shape[0], type.shape[1]) <= 64 &&
           type.elements() <= 16 * 32 * draft.style.launch.warps;
  });
  std::optional<ValueId> a, b;
  if (found) {
    Shape shape = draft.shapeOf(*found);
    bool isLeft = draft.dice.chance(0.6);
    (isLeft ? a : b) = convert(draft, *found, product.dtype);
    (isLeft ? product.m : product.k) = shape[0];
    (isLeft ? product.k : product.n) = shape[1];
  }
  Frame frame = frameFor(draft, {product.m, product.n}, product.granule());
  Axis depth = product.fixedAxis(product.k);
  if (!a)
    a = product.factor("a", {frame[0], depth});
  if (!b)
    b = product.factor("b", {depth, frame[1]});
  product.finish(product.accumulate(*a, *b, product.start(frame)));
}

void matmulLoop(Draft &draft, OpKind kind) {
  Product product(draft, drawLegal(draft, info(kind).dtypes), 0.85);
  Frame frame = frameFor(draft, {product.m, product.n}, product.granule());
  ValueId start = product.start(frame);
  // A persistent kernel computes one output tile after another.
  bool isPersistent = draft.repeats() <= 2 && bends(draft);
  if (isPersistent)
    openCountedLoop(draft);
  Axis depth = openTiledLoop(draft, {product.k, product.granule()});
  ValueId acc = draft.carry("acc", start);
  ValueId a = product.factor("a", {frame[0], depth});
  ValueId b = product.factor("b", {depth, frame[1]});
  ValueId next = product.accumulate(a, b, acc);
  if (bends(draft))
    next = product.accumulate(a, product.factor("b", {depth, frame[1]}), next);
  if (draft.wants(Theme::Selects, 0.25) && isFloat(product.dtype))
    next =
        maskWithInfinity(draft, drawPredicate(draft, frame), next, -HUGE_VAL);
  draft.yield(acc, bend(draft, next));
  product.finish(closeLoop(draft, {acc})[0]);
  if (isPersistent)
    closeLoop(draft, {});
}

void chainedDots(Draft &draft, OpKind) {
  Product product(draft, drawLegal(draft, dtypes::floats | dtypes::fp8), 0.6);
  Frame frame = frameFor(draft, {product.m, product.n}, product.granule());
  Axis depth = product.fixedAxis(product.k);
  Axis middle = product.fixedAxis(std::max(product.n, product.leastDepth()));
  // The first product is usually the left operand of the second.
  bool isRight = bends(draft);
  ValueId a = product.factor("a", {isRight ? middle : frame[0], depth});
  ValueId b = product.factor("b", {depth, isRight ? frame[1] : middle});
  ValueId inner =
      convert(draft, bend(draft, product.multiply(a, b)), product.dtype);
  ValueId outer = product.factor("v", isRight ? Frame{frame[0], middle}
                                              : Frame{middle, frame[1]});
  if (isRight)
    std::swap(inner, outer);
  product.finish(product.accumulate(inner, outer, product.start(frame)));
}

void attention(Draft &draft, OpKind) {
  Product product(draft, halves | DTypeSet{DType::F32}, 0.75);
  Frame frame = frameFor(draft, {product.m, product.n}, product.granule());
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

} // namespace tilefuzz::generator::rules
