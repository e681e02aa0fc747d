// Splits the tiles that go through shared memory into rounds that fit.

#include "compiler/passes/Scratch.h"

#include <bit>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// What one round may take. It holds an f64 for each of 1,024 threads several
/// times over, and needs no opt-in on any architecture.
constexpr int64_t roundBytes = 32 * 1024;

constexpr StringLiteral scratchAttribute = "tile.scratch";

/// Rounds are told apart by register bits of `to`, so that all threads read in
/// every round. Those that are register bits of `from` too come first: with any
/// other, only some threads write in each round, and the stores are repeated.
Exchange planExchange(const Layout &from, const Layout &to, Type tile) {
  assert(from.reach() == to.reach());
  if (from.threads() == to.threads())
    return {from, to, std::nullopt};
  uint32_t slotBits = from.reach();
  while (int64_t(elementBytes(tile)) << std::popcount(slotBits) > roundBytes) {
    uint32_t candidates = slotBits & to.registers.reach();
    if (uint32_t preferred = candidates & from.registers.reach())
      candidates = preferred;
    assert(candidates != 0 && "an element for each thread always fits");
    slotBits ^= std::bit_floor(candidates);
  }
  return {from, to,
          Staging{from.reach() ^ slotBits, LinearMap::packing(slotBits)}};
}

} // namespace

Exchange planExchange(ConvertLayoutOp op) {
  return planExchange(layoutOf(op.getSource().getType()),
                      layoutOf(op.getType()), op.getType());
}

Exchange planExchange(ReduceOp op) {
  Layout source = layoutOf(op.getSource().getType());
  uint32_t axisBits = op.getResultMap().ignoredBits();
  auto without = [&](uint32_t bits) {
    LinearMap clear;
    for (uint32_t bit = 1; bit <= source.reach(); bit *= 2)
      clear.images.push_back(bit & ~bits);
    return source.then(clear);
  };
  Layout gathered = without(axisBits);
  for (uint32_t image : source.warps.images)
    if (image & axisBits)
      gathered.registers.images.push_back(image);
  return planExchange(without(axisBits & ~source.warps.reach()), gathered,
                      op.getType());
}

DotStaging planStaging(DotOp op) {
  int64_t m = op.getM(), n = op.getN(), k = op.getK(), depth = k;
  int64_t bytes = elementBytes(op.getOperandElementType());
  while (depth > 1 && (m + n) * depth * bytes > roundBytes)
    depth /= 2;
  auto stage = [](uint32_t elements, uint32_t roundBits) {
    return Staging{roundBits, LinearMap::packing((elements - 1) ^ roundBits)};
  };
  return {depth, stage(m * k, k - depth), stage(k * n, (k - depth) * n)};
}

uint32_t scratchBytes(Operation *op) {
  std::optional<Staging> staging;
  if (auto convert = dyn_cast<ConvertLayoutOp>(op)) {
    staging = planExchange(convert).staging;
  } else if (auto reduce = dyn_cast<ReduceOp>(op)) {
    staging = planExchange(reduce).staging;
  } else if (auto dot = dyn_cast<DotOp>(op); dot && !dot.getMma()) {
    DotStaging plan = planStaging(dot);
    return (plan.a.slotCount() + plan.b.slotCount()) *
           elementBytes(dot.getOperandElementType());
  }
  if (!staging)
    return 0;
  return staging->slotCount() * elementBytes(op->getResult(0).getType());
}

void setScratch(Operation *op, ScratchRange range) {
  op->setDiscardableAttr(
      scratchAttribute,
      DenseI32ArrayAttr::get(op->getContext(), {range.begin, range.end}));
}

std::optional<ScratchRange> scratchOf(Operation *op) {
  auto range = op->getAttrOfType<DenseI32ArrayAttr>(scratchAttribute);
  if (!range)
    return std::nullopt;
  return ScratchRange{range[0], range[1]};
}

} // namespace tilefuzz::compiler
