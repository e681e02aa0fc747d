// Moves elements between layouts, within a thread or through shared memory.

#include "compiler/lowering/Lowering.h"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// Visits the registers whose elements take part in a round, with their slots.
/// The index bits in `flipped` are inverted.
void forEachInRound(Emitter &emit, const Staging &staging, uint32_t round,
                    const Layout &layout, uint32_t flipped, Type type,
                    Value base,
                    function_ref<void(uint32_t number, Value slot)> visit) {
  // The thread's and the register's parts of a slot share no bits, so they add,
  // and the register's becomes the instruction's constant offset.
  Value own = emit.threadImage(layout.threads().then(staging.slots));
  if (flipped != 0)
    own = emit.make<LLVM::XOrOp>(own, emit.i32(staging.slots(flipped)));
  Value first = emit.offset(base, type, own);
  uint32_t wanted = round & layout.registers.reach();
  for (uint32_t number = 0; number < layout.registers.size(); ++number) {
    uint32_t index = layout.registers(number);
    if ((index & staging.roundBits) == wanted)
      visit(number, emit.offset(first, type, emit.i32(staging.slots(index))));
  }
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
  emit.when(emit.isOwner(layout, staging.roundBits, round), [&] {
    forEachInRound(
        emit, staging, round, layout, /*flipped=*/0, values[0].getType(), base,
        [&](uint32_t number, Value slot) { emit.store(values[number], slot); });
  });
}

Registers exchange(Emitter &emit, Operation *op, const Exchange &plan,
                   const Registers &values) {
  if (!plan.staging)
    return pickRegisters(values, plan.from.registers, plan.to.registers);
  const Staging &staging = *plan.staging;
  Value base = emit.scratchAddress(op);
  Type type = values[0].getType();
  Registers results(plan.to.registers.size());
  for (uint32_t round : staging.rounds()) {
    if (round != 0)
      emit.barrier();
    writeRound(emit, staging, round, plan.from, values, base);
    emit.barrier();
    forEachInRound(emit, staging, round, plan.to, plan.flipped, type, base,
                   [&](uint32_t number, Value slot) {
                     results[number] = emit.load(type, slot);
                   });
  }
  return results;
}

Registers lower(Emitter &emit, ConvertLayoutOp op) {
  return exchange(emit, op, planExchange(op), emit.registersOf(op.getSource()));
}

} // namespace tilefuzz::compiler
