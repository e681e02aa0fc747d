// Reductions: within each thread, then across lanes, then across warps.

#include "compiler/lowering/Lowering.h"

#include <mlir/Dialect/LLVMIR/NVVMDialect.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

template <typename IntegerOp, typename FloatOp>
Value either(Emitter &emit, Value left, Value right) {
  if (isa<FloatType>(left.getType()))
    return emit.make<FloatOp>(left, right);
  return emit.make<IntegerOp>(left, right);
}

Value combine(Emitter &emit, Combiner combiner, Value left, Value right) {
  switch (combiner) {
  case Combiner::Sum:
    return either<LLVM::AddOp, LLVM::FAddOp>(emit, left, right);
  case Combiner::Max:
    return either<LLVM::SMaxOp, LLVM::MaxNumOp>(emit, left, right);
  case Combiner::Min:
    return either<LLVM::SMinOp, LLVM::MinNumOp>(emit, left, right);
  }
  llvm_unreachable("unknown combiner");
}

/// What the lane whose number differs by `laneMask` holds.
Value shuffle(Emitter &emit, Value value, uint32_t laneMask) {
  Type i32 = emit.builder.getI32Type();
  auto shuffleWord = [&](Value bits) -> Value {
    return emit.make<NVVM::ShflOp>(i32, /*thread_mask=*/emit.i32(-1),
                                   emit.resize(bits, i32), emit.i32(laneMask),
                                   /*mask_and_clamp=*/emit.i32(warpSize - 1),
                                   NVVM::ShflKind::bfly, UnitAttr());
  };
  Value bits = emit.toBits(value, 32), moved = shuffleWord(bits);
  if (bits.getType() != i32) {
    Value half = emit.integer(bits.getType(), 32);
    Value high = shuffleWord(emit.make<LLVM::LShrOp>(bits, half));
    high = emit.make<LLVM::ShlOp>(emit.toBits(high, 64), half);
    moved = emit.make<LLVM::OrOp>(high, emit.toBits(moved, 64));
  }
  return emit.fromBits(moved, value.getType());
}

/// Combines, as a tree, the registers whose indices differ only in `axisBits`.
/// Those that remain keep their order.
Registers combineRegisters(Emitter &emit, Combiner combiner, Registers values,
                           const LinearMap &registers, uint32_t axisBits) {
  for (size_t bit = registers.images.size(); bit-- > 0;) {
    if (!(registers.images[bit] & axisBits))
      continue;
    Registers halved;
    for (uint32_t number = 0, partner = 1U << bit; number < values.size();
         ++number)
      if (!(number & partner))
        halved.push_back(
            combine(emit, combiner, values[number], values[number | partner]));
    values = std::move(halved);
  }
  return values;
}

} // namespace

Registers lower(Emitter &emit, ReduceOp op) {
  Layout source = layoutOf(op.getSource().getType());
  uint32_t axisBits = op.getResultMap().ignoredBits();
  Combiner combiner = op.getCombiner();

  Registers values =
      combineRegisters(emit, combiner, emit.registersOf(op.getSource()),
                       source.registers, axisBits);
  for (auto [bit, image] : llvm::enumerate(source.lanes.images))
    if (image & axisBits)
      for (Value &value : values)
        value = combine(emit, combiner, value, shuffle(emit, value, 1U << bit));
  Exchange plan = planExchange(op);
  return combineRegisters(emit, combiner, exchange(emit, op, plan, values),
                          plan.to.registers, axisBits);
}

} // namespace tilefuzz::compiler
