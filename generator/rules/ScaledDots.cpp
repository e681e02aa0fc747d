// Rules for products of microscaled factors: a single one, and a loop of them.

#include "generator/Access.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Loop.h"
#include "generator/Moves.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Product.h"
#include "generator/rules/Rules.h"

namespace tilefuzz::generator::rules {
namespace {

/// The formats and extents of the scaled dots of one rule.
class ScaledProduct {
public:
  explicit ScaledProduct(Draft &draft) : draft(draft) {
    drawFormats();
    drawExtents();
    frame = frameFor(draft, shape, alignment);
  }

  ValueId start() {
    if (draft.dice.chance(0.7))
      return constant(draft, Type::number(DType::F32, shape),
                      draft.dice.pick({0, 0, 0, 100}));
    return load(draft, frame, DType::F32, {"c", Role::Term});
  }

  /// Loads both factors, further along their depth at each position of `sweep`.
  ValueId accumulate(ValueId sum, const Sweep *sweep) {
    sum = bend(draft, sum);
    bool addsAfter = draft.dice.chance(0.15);
    Values operands = {values(0, sweep), values(1, sweep),
                       addsAfter ? constant(draft, draft.typeOf(sum), 0) : sum};
    for (int side : {0, 1})
      if (attributes.factors[side].hasScales)
        operands.push_back(scales(side, sweep));
    ValueId product =
        draft.emit("product", OpKind::DotScaled, operands, attributes);
    return addsAfter ? applyInAnyOrder(draft, OpKind::Add, sum, product)
                     : product;
  }

private:
  Draft &draft;
  bool isLarge = wantsLargeDot(draft);
  std::array<DType, 2> dtypes = {};
  DType scale = DType::U8;
  Attributes attributes;
  Shape shape;
  int64_t depth = 0;
  Frame frame;

  /// Of all that are allowed, since few palettes have any of them.
  DType drawFormat(std::initializer_list<DType> choices) {
    DType dtype = draft.dice.pick(choices);
    require(draft.style.allows(OpKind::DotScaled, dtype));
    return dtype;
  }

  void drawFormats() {
    using enum DType;
    for (int side : {0, 1}) {
      dtypes[side] = drawFormat({U8, U8, F8E4M3, F8E5M2});
      attributes.factors[side].hasScales = true;
    }
    // Tensor cores scale both factors or neither.
    if (draft.dice.chance(isLarge ? 0.15 : 0.35)) {
      size_t plain = draft.dice.below(2);
      dtypes[plain] = drawFormat({BF16, BF16, F16, dtypes[plain]});
      attributes.factors[plain].hasScales = false;
      attributes.factors[1 - plain].hasScales = draft.dice.chance(0.75);
    } else if (dtypes[0] == U8 && dtypes[1] == U8 && draft.dice.chance(0.5)) {
      scale = F8E4M3;
    }
    for (int side : {0, 1})
      attributes.factors[side].packsAcross =
          dtypes[side] == U8 && scale == U8 && draft.dice.chance(0.1);
    attributes.ignoresNaNScales = draft.dice.chance(0.2);
  }

  void drawExtents() {
    // An instruction takes 32 bytes of a row.
    bool hasPairs = llvm::is_contained(dtypes, DType::U8);
    depth = isLarge ? draft.dice.pick({64, 128, 128})
                    : draft.dice.pick({hasPairs ? 64 : 32, 64});
    if (isLarge) {
      shape = drawLargeShape(draft);
      return;
    }
    if (!attributes.factors[0].hasScales && !attributes.factors[1].hasScales)
      depth = drawExtent(draft, 8, 64);
    // A thread may hold 128 elements of a factor.
    int64_t most = std::min<int64_t>(64, 64 * draft.style.threads() / depth);
    shape = {drawExtent(draft, 16, most),
             drawExtent(draft, 16, std::min<int64_t>(32, most))};
    if (draft.style.launch.warps >= 4 && draft.repeats() <= 2 &&
        draft.dice.chance(0.4))
      shape[0] = 128;
  }

  ValueId values(int side, const Sweep *sweep) {
    bool packsAcross = attributes.factors[side].packsAcross;
    bool packsDepth = dtypes[side] == DType::U8 && !packsAcross;
    Frame own = {
        packsAcross ? drawAxis(draft, shape[side] / 2, nullptr, alignment)
                    : frame[side],
        drawAxis(draft, packsDepth ? depth / 2 : depth, sweep, alignment)};
    // Kernels often keep the right factor with its depth last, as the left.
    bool isTurned = side == 1 ? draft.dice.chance(0.5) : bends(draft);
    if (isTurned != (side == 1))
      std::swap(own[0], own[1]);
    ValueId tile = arrive(
        draft, own, dtypes[side],
        {.name = side == 0 ? "a" : "b", .role = Role::Term, .isAligned = true});
    return isTurned ? apply(draft, OpKind::Transpose, {tile}) : tile;
  }

  ValueId scales(int side, const Sweep *sweep) {
    Role role = Role::Scale;
    if (scale != DType::U8)
      role = Role::Positive;
    else if (attributes.factors[1 - side].hasScales)
      role = side == 0 ? Role::LeastScale : Role::GreatScale;
    int64_t groups = depth / scaleGroup(scale);
    Load how = {.name = side == 0 ? "a_scales" : "b_scales",
                .role = role,
                .isAligned = draft.dice.chance(0.5)};
    if (shape[side] >= 128 && groups >= 4 && draft.dice.chance(0.4) &&
        draft.style.allows("rank.high"))
      return interleaved(shape[side], groups, sweep, how);
    return arrive(draft, {frame[side], drawAxis(draft, groups, sweep, groups)},
                  scale, how);
  }

  /// Scales that are stored as tensor memory takes them: in blocks of 128 rows
  /// and 4 groups, with the rows 32 apart side by side.
  ValueId interleaved(int64_t rows, int64_t groups, const Sweep *sweep,
                      Load how) {
    Frame own = {drawAxis(draft, rows / 128, nullptr, alignment),
                 drawAxis(draft, groups / 4, sweep, alignment),
                 drawAxis(draft, 2, nullptr, alignment),
                 drawAxis(draft, 256, nullptr, alignment)};
    how.isAligned = true;
    ValueId blocks = reshape(draft, load(draft, unbounded(own), scale, how),
                             {rows / 128, groups / 4, 32, 4, 4});
    llvm::SmallVector<int, 4> order = {0, 3, 2, 1, 4};
    if (bends(draft))
      draft.dice.shuffle(order);
    return reshape(draft,
                   apply(draft, OpKind::Transpose, {blocks}, {.order = order}),
                   {rows, groups});
  }
};

} // namespace

void scaledDot(Draft &draft, OpKind) {
  ScaledProduct product(draft);
  deliver(draft, product.accumulate(product.start(), nullptr));
}

void scaledMatmulLoop(Draft &draft, OpKind) {
  ScaledProduct product(draft);
  ValueId start = product.start();
  openCountedLoop(draft);
  ValueId acc = draft.carry("acc", start);
  Sweep sweep = draft.scopes.back().sweeps[0];
  draft.yield(acc, bend(draft, product.accumulate(acc, &sweep)));
  deliver(draft, closeLoop(draft, {acc})[0]);
}

} // namespace tilefuzz::generator::rules
