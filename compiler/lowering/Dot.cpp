// Matrix products, on the tensor cores or by multiply-adds.

#include "compiler/lowering/Lowering.h"

#include <mlir/Dialect/LLVMIR/NVVMDialect.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// The registers that one thread gives to one `mma.sync`.
constexpr size_t aFragment = 8, bFragment = 4, accumulatorFragment = 4;

/// `mma.sync` takes its operands two to a register.
Registers packPairs(Emitter &emit, const Registers &values) {
  Type element = values[0].getType();
  Value empty = emit.make<LLVM::PoisonOp>(VectorType::get(2, element));
  Registers pairs;
  for (size_t first = 0; first < values.size(); first += 2) {
    Value pair = empty;
    for (int half : {0, 1})
      pair = emit.make<LLVM::InsertElementOp>(pair, values[first + half],
                                              emit.i32(half));
    if (element.isBF16())
      pair = emit.make<LLVM::BitcastOp>(emit.builder.getI32Type(), pair);
    pairs.push_back(pair);
  }
  return pairs;
}

void accumulateMma(Emitter &emit, NVVM::MMATypes type, ValueRange a,
                   ValueRange b, MutableArrayRef<Value> sums) {
  Type result = LLVM::LLVMStructType::getLiteral(
      emit.builder.getContext(),
      SmallVector<Type>(sums.size(), sums[0].getType()));
  Value product = emit.make<NVVM::MmaOp>(
      result, a, b, ValueRange(sums),
      ArrayRef<int64_t>{mmaRows, mmaColumns, mmaDepth}, std::nullopt,
      std::nullopt, std::array{type, type},
      std::array{NVVM::MMALayout::row, NVVM::MMALayout::col});
  for (auto [number, sum] : llvm::enumerate(sums))
    sum = emit.make<LLVM::ExtractValueOp>(product, int64_t(number));
}

Registers lowerToMma(Emitter &emit, DotOp op) {
  MmaLayouts layouts = op.getMmaLayouts();
  Registers a = packPairs(emit, emit.registersOf(op.getA()));
  Registers b = packPairs(emit, emit.registersOf(op.getB()));
  auto fragment = [](const Registers &pairs, const Layout &layout,
                     uint32_t firstIndex, size_t size) {
    return ArrayRef(pairs).slice(layout.registers.preimage(firstIndex) / 2,
                                 size / 2);
  };
  auto type = op.getOperandElementType().isF16() ? NVVM::MMATypes::f16
                                                 : NVVM::MMATypes::bf16;
  int64_t m = op.getM(), n = op.getN(), k = op.getK();
  Registers sums = emit.registersOf(op.getAccumulator());
  for (int64_t depth = 0; depth < k; depth += mmaDepth)
    for (size_t first = 0; first < sums.size(); first += accumulatorFragment) {
      uint32_t index = layouts.accumulator.registers(first);
      uint32_t bRow = index / (m * n) * k + depth;
      accumulateMma(emit, type,
                    fragment(a, layouts.a, index / n * k + depth, aFragment),
                    fragment(b, layouts.b, bRow * n + index % n, bFragment),
                    MutableArrayRef(sums).slice(first, accumulatorFragment));
    }
  return sums;
}

/// For each register of the result, its factor from one column of A or row of
/// B. That starts at `line`, and `slots` takes the result's index into it.
Registers readFactors(Emitter &emit, DotOp op, Value line,
                      const LinearMap &slots) {
  Type element = op.getOperandElementType(), type = emit.registerType(element);
  Layout result = layoutOf(op.getType()), wanted = result.then(slots);
  Value first = emit.offset(line, type, emit.threadImage(wanted.threads()));
  Registers factors(wanted.registers.size());
  for (auto [number, factor] : llvm::enumerate(factors)) {
    Value slot = emit.offset(first, type, emit.i32(wanted.registers(number)));
    factor = castScalar(emit, emit.load(type, slot), element,
                        op.getType().getElementType());
  }
  return pickRegisters(factors, wanted.registers, result.registers.then(slots));
}

Value multiplyAdd(Emitter &emit, Value a, Value b, Value sum) {
  if (isa<FloatType>(sum.getType()))
    return emit.make<LLVM::FMAOp>(a, b, sum);
  return emit.make<LLVM::AddOp>(emit.make<LLVM::MulOp>(a, b), sum);
}

/// The loop over K stays rolled, so the code grows only with the result.
Registers lowerToFma(Emitter &emit, DotOp op) {
  DotStaging plan = planStaging(op);
  Type type = emit.registerType(op.getOperandElementType());
  int64_t m = op.getM(), n = op.getN();
  SmallVector<int64_t> shape = {op.getBatch(), m, n};
  Value aSlots = emit.scratchAddress(op);
  Value bSlots = emit.offset(aSlots, type, emit.i32(plan.a.slotCount()));

  auto addOuterProduct = [&](Value depth, Registers sums) {
    Registers a =
        readFactors(emit, op, emit.offset(aSlots, type, depth),
                    LinearMap::strided(shape, {m * plan.depth, plan.depth, 0}));
    Value row = emit.make<LLVM::MulOp>(depth, emit.i32(n));
    Registers b =
        readFactors(emit, op, emit.offset(bSlots, type, row),
                    LinearMap::strided(shape, {plan.depth * n, 0, 1}));
    for (auto [number, sum] : llvm::enumerate(sums))
      sum = multiplyAdd(emit, a[number], b[number], sum);
    return sums;
  };

  Registers sums = emit.registersOf(op.getAccumulator());
  for (int64_t first = 0; first < op.getK(); first += plan.depth) {
    if (first != 0)
      emit.barrier();
    writeRound(emit, plan.a, first, layoutOf(op.getA().getType()),
               emit.registersOf(op.getA()), aSlots);
    writeRound(emit, plan.b, first * n, layoutOf(op.getB().getType()),
               emit.registersOf(op.getB()), bSlots);
    emit.barrier();
    sums = emit.loop(emit.i32(0), emit.i32(plan.depth), emit.i32(1), sums,
                     addOuterProduct);
  }
  return sums;
}

} // namespace

Registers lower(Emitter &emit, DotOp op) {
  return op.getMma() ? lowerToMma(emit, op) : lowerToFma(emit, op);
}

} // namespace tilefuzz::compiler
