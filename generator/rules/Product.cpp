// Draws the extents of dots, loads their operands and sums their results.

#include "generator/rules/Product.h"

#include "generator/Access.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Moves.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"

namespace tilefuzz::generator::rules {

DTypeSet drawLegal(Draft &draft, DTypeSet all) {
  if (!wantsLargeDot(draft))
    return draft.dice.chance(0.35) ? halves : all;
  // A large dot that missed the tensor cores would take minutes to compile.
  DTypeSet onCores = halves | dtypes::fp8 | DTypeSet{DType::I8};
  if (draft.style.allows("dot.tf32"))
    onCores = onCores | dtypes::single;
  return draft.dice.chance(0.35) ? halves : onCores;
}

bool wantsLargeDot(const Draft &draft) {
  return draft.style.has(Theme::LargeDots) && draft.scopes[0].pool.empty() &&
         llvm::none_of(draft.scopes[0].ops, isLoop);
}

Shape drawLargeShape(Draft &draft) {
  Shape shape = {128, 128};
  if (draft.style.launch.warps == 8 && draft.repeats() == 1 &&
      draft.dice.chance(0.4))
    shape[draft.dice.below(2)] = 256;
  return shape;
}

Product::Product(Draft &draft, DTypeSet legal, double tuned, bool mayBatch)
    : draft(draft),
      dtype(draft.style.drawDType(draft.dice, legal, OpKind::Dot)),
      isAligned(draft.dice.chance(isLarge ? 0.95 : tuned)) {
  if (dtype == DType::F32 && draft.style.allows("dot.tf32") &&
      (isLarge || draft.dice.chance(0.6)))
    precision =
        draft.style.has(Theme::Extras) && draft.style.allows("dot.tf32x3")
            ? Precision::Tf32x3
            : Precision::Tf32;
  isSmall = !isAligned && draft.wants(Theme::TinyTiles, 0.12);
  if (mayBatch && draft.wants(Theme::HighRanks, 0.7) &&
      draft.style.allows("dot.batch"))
    batch = drawAxis(draft, draft.dice.pick({1, 2, 2, 4}), nullptr);
  drawExtents();
}

void Product::drawExtents() {
  if (isSmall) {
    for (int64_t *extent : {&m, &n, &k})
      *extent = drawExtent(draft, 1, 16);
    return;
  }
  if (isLarge) {
    Shape shape = drawLargeShape(draft);
    m = shape[0];
    n = shape[1];
    k = leastDepth() *
        draft.dice.pick({1, 2, 2, bitWidth(dtype) == 16 ? 4 : 1});
    return;
  }
  int64_t copies = batch ? batch->extent : 1;
  int64_t room = roomForTile(draft) / copies;
  // A dot that misses the tensor cores is unrolled into this many products.
  int64_t products = 512 * draft.style.threads() / copies;
  // Hopper's warpgroup instructions need 64 rows and 4 warps.
  if (draft.style.launch.warps >= 4 && draft.repeats() * copies <= 2 &&
      (draft.dice.chance(0.45) || draft.style.specializes))
    m = room >= 4096 || draft.style.specializes ? draft.dice.pick({64, 128})
                                                : 64;
  else
    m = drawExtent(draft, 16, std::min<int64_t>(32, room / 16));
  n = drawExtent(
      draft, 16,
      std::min<int64_t>({64, room / m, products / (m * leastDepth())}));
  k = drawExtent(
      draft, leastDepth(),
      std::min<int64_t>({64, room / std::max(m, n), products / (m * n)}));
}

/// Tensor cores take 32 bytes of a row at a time.
int64_t Product::leastDepth() const {
  if (isSmall)
    return 1;
  return bitWidth(dtype) == 8 ? 32 : 16;
}

int64_t Product::granule() const { return isAligned ? alignment : 1; }

Axis Product::fixedAxis(int64_t extent) {
  return drawAxis(draft, extent, nullptr, granule());
}

Frame Product::drawFrame() { return frameFor(draft, {m, n}, granule()); }

Frame Product::batched(Frame frame) const {
  if (batch)
    frame.insert(frame.begin(), *batch);
  return frame;
}

ValueId Product::factor(std::string_view name, Frame frame) {
  bool isTurned = draft.dice.chance(0.12) || bends(draft);
  if (isTurned)
    std::swap(frame[0], frame[1]);
  DType stored = dtype;
  // The wider a dot, the more often its operands are kept in less.
  if (isFloat(dtype) &&
      draft.wants(Theme::Casts, bitWidth(dtype) == 64 ? 1 : 0.3))
    stored = draft.style.drawDType(
        draft.dice, dtypes::floats | dtypes::fp8 | DTypeSet{DType::I8},
        OpKind::Load);
  ValueId tile = arrive(draft, batched(frame), stored,
                        {.name = name,
                         .role = Role::Term,
                         .isAligned = isAligned,
                         .isIndirect = draft.wants(Theme::Indices, 0.25)});
  if (isTurned)
    tile = apply(draft, OpKind::Transpose, {tile});
  return bend(draft, convert(draft, tile, dtype));
}

ValueId Product::filled(const Shape &shape, double value) {
  return constant(draft, Type::number(accumulatorOf(dtype), shape), value);
}

ValueId Product::start(const Frame &frame) {
  // No sum of bytes overflows by itself.
  if (dtype == DType::I8 && draft.dice.chance(0.3))
    return filled(shapeOf(batched(frame)),
                  draft.dice.pick({INT32_MIN + 100, INT32_MAX - 100}));
  if (draft.dice.chance(0.6))
    return filled(shapeOf(batched(frame)), draft.dice.pick({0, 0, 100, -64}));
  // Tensor memory takes the two halves of an accumulator one by one.
  if (isLarge && draft.dice.chance(0.15)) {
    Type type = Type::number(accumulatorOf(dtype), {m, n / 2});
    Values halves = {load(draft, type, {"c", Role::Term}),
                     load(draft, type, {"c", Role::Term})};
    return unite(draft, halves[0], halves[1], 1, true);
  }
  return arrive(draft, batched(frame), accumulatorOf(dtype), {"c", Role::Term});
}

ValueId Product::multiply(ValueId a, ValueId b, std::optional<ValueId> sum) {
  if (!sum) {
    Shape shape = draft.shapeOf(a);
    shape.back() = draft.shapeOf(b).back();
    sum = filled(shape, 0);
  }
  return apply(draft, OpKind::Dot, {a, b, *sum}, {.precision = precision});
}

ValueId Product::accumulate(ValueId a, ValueId b, ValueId sum) {
  if (draft.dice.chance(0.7))
    return multiply(a, b, bend(draft, sum));
  std::optional<ValueId> own;
  if (bends(draft))
    own = draft.dice.pick({sum, filled(draft.shapeOf(sum), 1)});
  ValueId product = bend(draft, multiply(a, b, own));
  OpKind kind = usually(draft, OpKind::Add, {OpKind::Sub, OpKind::Max});
  return applyInAnyOrder(draft, kind, sum, product);
}

void Product::finish(ValueId result) {
  deliver(draft, result);
  if (isLarge && draft.dice.chance(0.12))
    for (ValueId half : halve(draft, result, 1, true))
      depart(draft, half);
  else if (dtype != DType::I8 && draft.dice.chance(0.35))
    deliver(draft, convert(draft, result, dtype));
  // Instances that split the depth among them add their parts up in memory.
  else if (draft.wants(Theme::Atomics, 0.5) &&
           info(OpKind::AtomicAdd).dtypes.contains(draft.dtypeOf(result)))
    update(draft,
           isAligned && draft.dtypeOf(result) != DType::F64 &&
                   draft.wants(Theme::Descriptors)
               ? OpKind::AtomicAddDesc
               : OpKind::AtomicAdd,
           result);
}

ValueId throughDot(Draft &draft, ValueId x) {
  require(!wantsLargeDot(draft) && draft.dtypeOf(x) != DType::I1);
  Product product(draft,
                  isInteger(draft.dtypeOf(x)) ? DTypeSet{DType::I8}
                                              : halves | dtypes::single,
                  0.5);
  Frame frame = product.drawFrame();
  Axis depth = product.fixedAxis(product.k);
  size_t place = draft.dice.below(3);
  auto fitted = [&](const Frame &own, DType dtype) {
    return convert(draft, stir(draft, x, shapeOf(own)), dtype);
  };
  auto factor = [&](size_t side, const Frame &own) {
    return side == place ? fitted(own, product.dtype)
                         : product.factor(side == 0 ? "a" : "b", own);
  };
  Values operands = {factor(0, {frame[0], depth}), factor(1, {depth, frame[1]}),
                     place == 2 ? fitted(frame, accumulatorOf(product.dtype))
                                : product.start(frame)};
  return scaleWithin(
      draft, product.multiply(operands[0], operands[1], operands[2]), 64);
}

} // namespace tilefuzz::generator::rules
