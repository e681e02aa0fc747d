// Rules for matrix products: a single one, loops of them, and chains.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Engine.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Loop.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Product.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {

void dot(Draft &draft, OpKind kind) {
  Product product(draft, drawLegal(draft, info(kind).dtypes), 0.3, true);
  std::optional<ValueId> found = pick(draft, [&](const Type &type) {
    return !product.isBatched() && type.rank() == 2 &&
           type.dtype != DType::I1 &&
           std::min(type.shape[0], type.shape[1]) >= product.leastDepth() &&
           std::max(type.shape[0], type.shape[1]) <= 64 &&
           type.elements() <= 16 * draft.style.threads();
  });
  std::optional<ValueId> a, b;
  if (found) {
    Shape shape = draft.shapeOf(*found);
    bool isLeft = draft.dice.chance(0.6);
    (isLeft ? a : b) = convert(draft, *found, product.dtype);
    (isLeft ? product.m : product.k) = shape[0];
    (isLeft ? product.k : product.n) = shape[1];
  }
  Frame frame = product.drawFrame();
  Axis depth = product.fixedAxis(product.k);
  if (!a)
    a = product.factor("a", {frame[0], depth});
  if (!b)
    b = product.factor("b", {depth, frame[1]});
  product.finish(product.accumulate(*a, *b, product.start(frame)));
}

/// One trip of a matmul loop. A branch may hold the load of `a`, the dot, or
/// both with the load of `b`.
static ValueId multiplyTiles(Product &product, const Frame &frame,
                             const Axis &depth, ValueId acc) {
  Draft &draft = product.draft;
  return perhapsGuarded(draft, 0.2, acc, [&] {
    auto left = [&] { return product.factor("a", {frame[0], depth}); };
    Type type = Type::number(product.dtype, {frame[0].extent, depth.extent});
    ValueId a =
        product.isBatched()
            ? left()
            : perhapsGuarded(draft, 0.15, constant(draft, type, 1), left);
    ValueId b = product.factor("b", {depth, frame[1]});
    ValueId next = perhapsGuarded(
        draft, 0.2, acc, [&] { return product.accumulate(a, b, acc); });
    if (!bends(draft))
      return next;
    return product.accumulate(a, product.factor("b", {depth, frame[1]}), next);
  });
}

static void sumOverDepth(Product &product, const Frame &frame) {
  Draft &draft = product.draft;
  ValueId start = product.start(frame);
  Axis depth = openTiledLoop(draft, {product.k, product.granule()});
  ValueId acc = draft.carry("acc", start);
  auto perhapsReset = [&](ValueId sum) {
    return draft.wants(Theme::Branches, 0.25) ? reset(draft, sum) : sum;
  };
  ValueId next =
      perhapsReset(multiplyTiles(product, frame, depth, perhapsReset(acc)));
  // Other work shares the loop's stages, and its warps.
  if (!draft.style.has(Theme::LargeDots) && draft.wants(Theme::Bends, 0.4))
    growOnce(draft);
  if (draft.wants(Theme::Selects, 0.25) && isFloat(product.dtype) &&
      !product.isBatched())
    next =
        maskWithInfinity(draft, drawPredicate(draft, frame), next, -HUGE_VAL);
  draft.yield(acc, bend(draft, next));
  product.finish(closeLoop(draft, {acc})[0]);
}

void matmulLoop(Draft &draft, OpKind kind) {
  bool mayBatch = draft.dice.chance(0.4);
  Product product(draft, drawLegal(draft, info(kind).dtypes), 0.85, mayBatch);
  sumOverDepth(product, product.drawFrame());
}

/// Each instance computes one output tile after another.
void persistentMatmul(Draft &draft, OpKind kind) {
  Product product(draft, drawLegal(draft, info(kind).dtypes), 0.85);
  if (bends(draft)) {
    openCountedLoop(draft);
    sumOverDepth(product, product.drawFrame());
  } else {
    sumOverDepth(product, openPersistentLoop(draft, {product.m, product.n},
                                             product.granule()));
  }
  closeLoop(draft, {});
}

void chainedDots(Draft &draft, OpKind) {
  Product product(draft, drawLegal(draft, dtypes::floats | dtypes::fp8), 0.6);
  Frame frame = product.drawFrame();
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

} // namespace tilefuzz::generator::rules
