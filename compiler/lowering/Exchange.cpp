// Moves elements between layouts, within a warp or through shared memory.

#include "compiler/lowering/Lowering.h"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// The registers that take part in a round: from their rank among those to
/// their number, less the bits that `round` sets.
LinearMap registersInRound(const Staging &staging, const Layout &layout) {
  return {bitsOf(layout.registers.preimage(~staging.roundBits))};
}

/// Each register may come from one of several in the lane that holds it, and
/// that lane cannot know which. So it sends them all, and the receiver chooses.
Registers exchangeInWarp(Emitter &emit, const Layout &from, const Layout &to,
                         const Registers &values) {
  auto through = [&](const LinearMap &held) {
    LinearMap map = to.threads();
    for (uint32_t &image : map.images)
      image = held.preimage(image);
    return map;
  };
  Value lane = emit.threadImage(through(from.lanes));
  bool staysInLane = llvm::all_of_zip(from.lanes.images, to.lanes.images,
                                      [](uint32_t held, uint32_t wanted) {
                                        return held == 0 || held == wanted;
                                      });
  LinearMap choices{bitsOf(undecidedRegisters(from, to))};
  Value choice = emit.threadImage(through(from.registers));
  Registers isChosen(choices.size()), results(to.registers.size());
  for (auto [number, holds] : llvm::enumerate(isChosen))
    holds = emit.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, choice,
                                    emit.i32(choices(number)));
  for (auto [number, result] : llvm::enumerate(results)) {
    uint32_t index = to.registers(number);
    Value sender =
        emit.make<LLVM::XOrOp>(lane, emit.i32(from.lanes.preimage(index)));
    for (auto [option, holds] : llvm::enumerate(isChosen)) {
      Value value = values[from.registers.preimage(index) ^ choices(option)];
      if (!staysInLane)
        value = emit.shuffle(value, sender);
      result = result ? emit.make<LLVM::SelectOp>(holds, value, result) : value;
    }
  }
  return results;
}

} // namespace

Registers pickRegisters(const Registers &values, const LinearMap &held,
                        const LinearMap &wanted) {
  Registers picked(wanted.size());
  for (auto [number, value] : llvm::enumerate(picked))
    value = values[held.preimage(wanted(number))];
  return picked;
}

void writeRound(Emitter &emit, const Staging &staging, uint32_t round,
                const Layout &layout, const Registers &values, Value base) {
  LinearMap taking = registersInRound(staging, layout);
  Registers written(taking.size());
  for (auto [rank, value] : llvm::enumerate(written))
    value = values[taking(rank) | layout.registers.preimage(round)];
  emit.when(emit.isOwner(layout, staging.roundBits, round), [&] {
    writeSlots(emit, layout.then(staging.slots), written, base);
  });
}

Registers exchange(Emitter &emit, Operation *op, const Exchange &plan,
                   const Registers &values) {
  if (plan.from.threads() == plan.to.threads() && !plan.staging)
    return pickRegisters(values, plan.from.registers, plan.to.registers);
  if (!plan.staging)
    return exchangeInWarp(emit, plan.from, plan.to, values);
  const Staging &staging = *plan.staging;
  Value base = emit.scratchAddress(op);
  LinearMap taking = registersInRound(staging, plan.to);
  Registers results(plan.to.registers.size());
  for (uint32_t round : staging.rounds()) {
    if (round != 0)
      emit.barrier();
    writeRound(emit, staging, round, plan.from, values, base);
    emit.barrier();
    Registers read =
        readSlots(emit, plan.to.then(staging.slots), values[0].getType(), base,
                  staging.slots(plan.flipped));
    for (auto [rank, value] : llvm::enumerate(read))
      results[taking(rank) | plan.to.registers.preimage(round)] = value;
  }
  return results;
}

Registers lower(Emitter &emit, ConvertLayoutOp op) {
  return exchange(emit, op, planExchange(op), emit.registersOf(op.getSource()));
}

} // namespace tilefuzz::compiler
