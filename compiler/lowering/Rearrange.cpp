// The ops that put a tile's elements in other places, and compute nothing.

#include "compiler/lowering/Lowering.h"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// For each element of a gather's result, its index in the source. A coordinate
/// wraps round, since that of an unused lane may be anything.
Registers gatheredIndices(Emitter &emit, GatherOp op) {
  ArrayRef<int64_t> shape = shapeOf(op.getSource());
  SmallVector<int64_t> strides = rowMajorStrides(shape);
  int64_t stride = std::exchange(strides[op.getAxis()], 0);
  LinearMap lineStart = LinearMap::strided(op.getType().getShape(), strides);
  Layout layout = layoutOf(op.getType());
  Value first = emit.threadImage(layout.threads().then(lineStart));
  Registers indices = emit.registersOf(op.getIndices());
  for (auto [number, index] : llvm::enumerate(indices)) {
    Value line = emit.make<LLVM::AddOp>(
        first, emit.i32(lineStart(layout.registers(number))));
    Value coordinate =
        emit.make<LLVM::AndOp>(index, emit.i32(shape[op.getAxis()] - 1));
    index = emit.make<LLVM::AddOp>(
        line, emit.make<LLVM::MulOp>(coordinate, emit.i32(stride)));
  }
  return indices;
}

} // namespace

Registers lower(Emitter &emit, ViewOpInterface op) {
  Value source = op->getOperand(0);
  return pickRegisters(
      emit.registersOf(source), layoutOf(source.getType()).registers,
      layoutOf(op->getResult(0).getType()).registers.then(op.getSourceMap()));
}

Registers lower(Emitter &emit, FlipOp op) {
  Layout layout = layoutOf(op.getType());
  uint32_t axis = axisBits(op.getType().getShape(), op.getAxis());
  Exchange plan = planExchange(op);
  Registers values = exchange(emit, op, plan, emit.registersOf(op.getSource()));
  uint32_t laneMask = layout.lanes.preimage(axis & ~plan.flipped);
  uint32_t registerMask = layout.registers.preimage(axis);
  Registers flipped(values.size());
  for (auto [number, value] : llvm::enumerate(values))
    flipped[number ^ registerMask] =
        laneMask != 0 ? emit.shuffle(value, laneMask) : value;
  return flipped;
}

Registers lower(Emitter &emit, JoinOp op) {
  Registers pairs;
  for (auto [first, second] : llvm::zip_equal(emit.registersOf(op.getFirst()),
                                              emit.registersOf(op.getSecond())))
    pairs.append({first, second});
  return pairs;
}

Registers lower(Emitter &emit, SplitOp op) {
  const Registers &pairs = emit.registersOf(op.getSource());
  Registers halves;
  for (size_t half : {0, 1})
    for (size_t number = half; number < pairs.size(); number += 2)
      halves.push_back(pairs[number]);
  return halves;
}

/// Each round reads a slot for every element, and keeps it if the element's
/// index is no earlier than the round's first. So the right round has the last
/// word.
Registers lower(Emitter &emit, GatherOp op) {
  Staging staging = planStaging(op);
  Type type = emit.registerType(op.getType());
  Value base = emit.scratchAddress(op);
  Registers indices = gatheredIndices(emit, op), results(indices.size());
  for (uint32_t round : staging.rounds()) {
    if (round != 0)
      emit.barrier();
    writeRound(emit, staging, round, layoutOf(op.getSource().getType()),
               emit.registersOf(op.getSource()), base);
    emit.barrier();
    for (auto [index, result] : llvm::zip_equal(indices, results)) {
      Value slot =
          emit.make<LLVM::AndOp>(index, emit.i32(staging.slotCount() - 1));
      Value value = emit.load(type, emit.offset(base, type, slot));
      if (round != 0)
        value = emit.make<LLVM::SelectOp>(
            emit.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::uge, index,
                                    emit.i32(round)),
            value, result);
      result = value;
    }
  }
  return results;
}

} // namespace tilefuzz::compiler
