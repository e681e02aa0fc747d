// Draws each kind of layout, and tries again where one does not fit.

#include "harness/targets/gluon/Draw.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace tilefuzz::harness::gluon {

using program::Random;
using program::Shape;

static constexpr int tries = 8;

template <typename Range>
static void shuffle(Random &random, Range &items) {
  for (size_t count = items.size(); count > 1; --count)
    std::swap(items[count - 1], items[random.below(count)]);
}

int64_t drawPower(Random &random, int low, int high) {
  return int64_t(1) << random.between(low, high);
}

Numbers drawOrder(Random &random, int rank) {
  Numbers order = rowMajor(rank);
  if (random.chance(0.7))
    shuffle(random, order);
  return order;
}

Numbers drawShares(Random &random, int64_t count, Shape room) {
  Numbers shares(room.size(), 1);
  size_t axis = random.below(room.size());
  for (; count > 1; count /= 2) {
    if (random.chance(0.4))
      axis = random.below(room.size());
    if (room[axis] <= 1 && random.chance(0.85))
      axis = llvm::max_element(room) - room.begin();
    shares[axis] *= 2;
    room[axis] /= 2;
  }
  return shares;
}

static Layout drawBlocked(Random &random, Shape room, int warps) {
  auto take = [&](int64_t count) {
    Numbers shares = drawShares(random, count, room);
    for (auto [extent, share] : llvm::zip_equal(room, shares))
      extent /= share;
    return shares;
  };
  return {.sizes = take(drawPower(random, 0, 4)),
          .lanes = take(1 << laneBits),
          .warps = take(warps),
          .order = drawOrder(random, static_cast<int>(room.size()))};
}

/// Every step along every axis once: in order, with a few swaps, or shuffled.
static Bases drawSteps(Random &random, const Shape &shape) {
  Bases steps;
  for (int64_t axis : drawOrder(random, static_cast<int>(shape.size())))
    for (int64_t step = 1; step < shape[axis]; step *= 2)
      steps.emplace_back(shape.size())[axis] = step;
  if (random.chance(0.3))
    shuffle(random, steps);
  while (!steps.empty() && random.chance(0.6)) {
    size_t first = random.below(steps.size());
    std::swap(steps[first], steps[random.below(steps.size())]);
  }
  return steps;
}

static Layout drawLinear(Random &random, const Shape &shape, int warps) {
  const Numbers still(shape.size());
  Bases steps = drawSteps(random, shape);
  size_t threadBits = laneBits + std::countr_zero(unsigned(warps));
  while (steps.size() < threadBits || random.chance(0.15))
    steps.insert(steps.begin() + random.below(steps.size() + 1), still);
  auto threads =
      steps.begin() +
      random.below(std::min<size_t>(steps.size() - threadBits, 4) + 1);
  Layout layout = {.kind = Layout::Kind::Linear,
                   .laneBases = {threads, threads + laneBits},
                   .warpBases = {threads + laneBits, threads + threadBits}};
  steps.erase(threads, threads + threadBits);
  if (steps.size() > 4 || random.chance(0.8))
    std::erase(steps, still);
  layout.registerBases = std::move(steps);
  return layout;
}

Layout drawMma(Random &random, int version, const Shape &shape, int warps) {
  Shape room = shape;
  room.end()[-2] /= version == 2 ? 16 : 64;
  room.back() /= 8;
  if (version == 2 || shape.size() != 2 || warps < 4)
    return mmaLayout(drawShares(random, warps, room));
  Numbers groups = drawShares(random, warps / 4, room);
  int64_t columns = std::min(drawPower(random, 3, 8), shape[1] / groups[1]);
  return {.kind = Layout::Kind::Mma,
          .index = 3,
          .sizes = {16, std::max<int64_t>(columns, 8), 16},
          .warps = {4 * groups[0], groups[1]}};
}

static Layout drawAny(Random &random, Layout::Kind kind, const Shape &shape,
                      const Machine &machine) {
  using enum Layout::Kind;
  int rank = static_cast<int>(shape.size());
  bool isOfDot = kind == Mma || kind == Operand;
  if (kind == Slice || (isOfDot && rank == 1)) {
    if (kind == Slice)
      kind =
          std::array{
              Blocked, Blocked, Linear, Mma, Operand, Slice}[random.below(
              rank < 4 ? 6 : 3)];
    int axis = static_cast<int>(random.below(rank + 1));
    Shape whole = shape;
    whole.insert(whole.begin() + axis, drawPower(random, 0, 5));
    return sliceOf(drawAny(random, kind, whole, machine), axis);
  }
  if (kind == Linear)
    return drawLinear(random, shape, machine.warps);
  if (!isOfDot || rank > 3)
    return drawBlocked(random, shape, machine.warps);
  int side = static_cast<int>(random.below(2));
  if (kind == Operand && random.chance(0.2))
    return operandOf(drawBlocked(random, shape, machine.warps), side, 0);
  int version = machine.arch->hasWgmma && random.chance(0.4) ? 3 : 2;
  Layout mma = drawMma(random, version, shape, machine.warps);
  return kind == Mma
             ? mma
             : operandOf(mma, mma.isMma(3) ? 0 : side, drawPower(random, 0, 3));
}

Layout drawLayout(Random &random, Layout::Kind kind, const Shape &shape,
                  const Machine &machine) {
  // Compile time grows with the elements of a thread.
  int64_t least = program::elementCount(shape) / (machine.warps << laneBits);
  int64_t most = least >= 64 ? least : std::max<int64_t>(2 * least, 16);
  for (int attempt = 0; attempt < 2 * tries; ++attempt) {
    std::optional<Layout> layout =
        fit(drawAny(random, attempt < tries ? kind : Layout::Kind::Blocked,
                    shape, machine),
            shape, machine);
    if (layout && elementsPerThread(*layout, shape) <= most)
      return *layout;
  }
  return plainLayout(shape, machine.warps);
}

/// In multiples of `unit` elements.
static Bases drawPaddings(Random &random, int64_t unit) {
  int64_t interval = unit * drawPower(random, 1, 5);
  Bases paddings = {{interval, unit * drawPower(random, 0, 1)}};
  if (random.chance(0.3))
    paddings.push_back(
        {interval * drawPower(random, 1, 3), unit * drawPower(random, 0, 2)});
  return paddings;
}

/// Adds some bases to later ones, which keeps them independent.
static Bases swizzled(Random &random, Bases bases, bool isDaring) {
  int64_t columns = isDaring ? 1 : std::ssize(bases) / 2;
  while (bases.size() > 1 && random.chance(0.7)) {
    int64_t later = random.between(columns, std::ssize(bases) - 1);
    const Numbers earlier = bases[random.below(isDaring ? later : columns)];
    for (auto [step, added] : llvm::zip_equal(bases[later], earlier))
      step ^= added;
  }
  return bases;
}

static SharedLayout drawAny(Random &random, SharedLayout::Kind kind,
                            const program::Type &tile, bool isDaring) {
  using enum SharedLayout::Kind;
  bool isUnswizzled = (isDaring || tile.rank() != 2) && random.chance(0.25);
  switch (kind) {
  case Swizzled:
    return {.vector = drawPower(random, 0, 4),
            .perPhase = drawPower(random, 0, 2),
            .phases = drawPower(random, 0, 4),
            .order = drawOrder(random, tile.rank())};
  case Nvmma:
    return {.kind = kind,
            .swizzleBytes = isUnswizzled ? 0 : drawPower(random, 5, 7),
            .isTransposed = random.chance(0.5)};
  case Padded:
    return {.kind = kind,
            .paddings =
                drawPaddings(random, isDaring ? 1 : 16 / byteSize(tile.dtype)),
            .bases = drawSteps(random, tile.shape)};
  case Linear:
    return {.kind = kind,
            .bases = swizzled(random, drawSteps(random, tile.shape), isDaring)};
  }
  llvm_unreachable("every kind is drawn");
}

SharedLayout drawSharedLayout(Random &random, SharedLayout::Kind kind,
                              const program::Type &tile, bool isDaring) {
  for (int attempt = 0; attempt < tries; ++attempt)
    if (std::optional<SharedLayout> layout =
            fit(drawAny(random, kind, tile, isDaring), tile))
      return *layout;
  return plainSharedLayout(tile.rank());
}

} // namespace tilefuzz::harness::gluon
