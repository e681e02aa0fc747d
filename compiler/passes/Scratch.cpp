// Splits the tiles that go through shared memory into rounds that fit.

#include "compiler/passes/Scratch.h"

#include <llvm/ADT/TypeSwitch.h>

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
Staging planRounds(const Layout &from, const Layout &to, unsigned bytes) {
  assert(from.reach() == to.reach());
  uint32_t slotBits = from.reach();
  while (int64_t(bytes) << std::popcount(slotBits) > roundBytes) {
    uint32_t candidates = slotBits & to.registers.reach();
    if (uint32_t preferred = candidates & from.registers.reach())
      candidates = preferred;
    assert(candidates != 0 && "an element for each thread always fits");
    slotBits ^= std::bit_floor(candidates);
  }
  // Registers that both sides have come first, and then those of the reader, so
  // that one instruction moves several.
  uint32_t read = slotBits & to.registers.reach();
  SmallVector<uint32_t, 8> order = bitsOf(read & from.registers.reach());
  order.append(bitsOf(read & ~from.registers.reach()));
  order.truncate(
      std::min<size_t>(order.size(), llvm::Log2_32(widestAccess / bytes)));
  order.append(bitsOf(slotBits ^ LinearMap{order}.reach()));
  return {from.reach() ^ slotBits, LinearMap::ranking(order)};
}

Exchange planExchange(const Layout &from, const Layout &to, unsigned bytes) {
  if (from.threads() == to.threads())
    return {from, to, std::nullopt};
  return {from, to, planRounds(from, to, bytes)};
}

/// The operands of a reduction or a scan take turns in the same slots.
unsigned widestElement(Operation *op) {
  unsigned widest = 0;
  for (Type type : op->getResultTypes())
    widest = std::max(widest, elementBytes(type));
  return widest;
}

/// `layout`, with those of `bits` that tell warps apart moved to registers.
Layout gatherFromWarps(const Layout &layout, uint32_t bits) {
  bits &= layout.warps.reach();
  Layout gathered = layout.without(bits);
  gathered.registers.images.append(bitsOf(bits));
  return gathered;
}

/// A scan keeps the order, so it joins neighbours first. A reduction starts
/// with the cheapest steps, which leave less for the others.
SmallVector<uint32_t, 8> combiningOrder(CombiningOpInterface op) {
  Type source = op->getOperand(0).getType();
  uint32_t axis = axisBits(shapeOf(source), op.getAxis());
  if (isa<ScanOp>(op))
    return bitsOf(axis);
  Layout layout = layoutOf(source);
  SmallVector<uint32_t, 8> order;
  for (const LinearMap *map : {&layout.registers, &layout.lanes, &layout.warps})
    order.append(bitsOf(axis & map->reach()));
  return order;
}

uint32_t slotCount(const Exchange &plan) {
  return plan.staging ? plan.staging->slotCount() : 0;
}

} // namespace

SmallVector<uint32_t> Staging::rounds() const {
  SmallVector<uint32_t> settings = {0};
  while (settings.back() != roundBits)
    settings.push_back((settings.back() - roundBits) & roundBits);
  return settings;
}

uint32_t undecidedRegisters(const Layout &from, const Layout &to) {
  return from.registers.preimage(to.threads().reach());
}

Exchange planExchange(ConvertLayoutOp op) {
  Layout from = layoutOf(op.getSource().getType()), to = layoutOf(op.getType());
  if (op.getInWarp())
    return {from, to, std::nullopt};
  return planExchange(from, to, elementBytes(op.getType()));
}

Exchange planExchange(FlipOp op) {
  Layout layout = layoutOf(op.getType());
  uint32_t axis = axisBits(op.getType().getShape(), op.getAxis());
  if (!(axis & layout.warps.reach()))
    return {layout, layout, std::nullopt};
  return {layout, layout,
          planRounds(layout, layout, elementBytes(op.getType())),
          axis & layout.threads().reach()};
}

std::vector<CombiningStep> planSteps(CombiningOpInterface op) {
  Type source = op->getOperand(0).getType();
  Layout totals = layoutOf(source);
  std::vector<CombiningStep> steps;
  for (uint32_t bit : combiningOrder(op)) {
    // A reduction hears from all warps at once. In a scan each warp needs the
    // total of just its own neighbours, so the later bits stay where they are.
    uint32_t wanted = bit;
    if (isa<ReduceOp>(op) && (bit & totals.warps.reach()))
      wanted = axisBits(shapeOf(source), op.getAxis());
    Layout gathered = gatherFromWarps(totals, wanted);
    steps.push_back({bit, planExchange(totals, gathered, widestElement(op))});
    totals = gathered.without(bit);
  }
  return steps;
}

Staging planStaging(GatherOp op) {
  int64_t elements = op.getSource().getType().getNumElements();
  int64_t slots = std::min(elements, roundBytes / elementBytes(op.getType()));
  return {uint32_t(elements - slots), LinearMap::packing(slots - 1)};
}

DotStaging planStaging(DotOp op) {
  int64_t n = op.getN(), k = op.getK(), depth = k;
  int64_t rows = op.getBatch() * op.getM(), columns = op.getBatch() * n;
  int64_t bytes = elementBytes(op.getOperandElementType());
  while (depth > 1 && (rows + columns) * depth * bytes > roundBytes)
    depth /= 2;
  auto stage = [](uint32_t elements, uint32_t roundBits) {
    return Staging{roundBits, LinearMap::packing((elements - 1) ^ roundBits)};
  };
  return {depth, stage(rows * k, k - depth),
          stage(k * columns, (k - depth) * n)};
}

uint32_t scratchBytes(Operation *op) {
  return TypeSwitch<Operation *, uint32_t>(op)
      .Case<ConvertLayoutOp, FlipOp>([](auto op) {
        return slotCount(planExchange(op)) * elementBytes(op.getType());
      })
      .Case([](GatherOp op) {
        return planStaging(op).slotCount() * elementBytes(op.getType());
      })
      .Case([](CombiningOpInterface op) {
        uint32_t slots = 0;
        for (const CombiningStep &step : planSteps(op))
          slots = std::max(slots, slotCount(step.gathering));
        return slots * widestElement(op);
      })
      .Case([](DotOp op) -> uint32_t {
        if (op.getMma())
          return 0;
        DotStaging plan = planStaging(op);
        return (plan.firstSlotOfB() + plan.b.slotCount()) *
               elementBytes(op.getOperandElementType());
      })
      .Default([](Operation *) { return 0; });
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
