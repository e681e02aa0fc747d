// Matrix products, on the tensor cores or by multiply-adds.

#include "compiler/lowering/Lowering.h"

#include <fmt/format.h>
#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// The words that one thread gives to one `mma.sync`.
constexpr size_t aWords = 4, bWords = 2, sumWords = 4;

std::string mmaInstruction(DotOp op) {
  Type element = op.getOperandElementType();
  const char *factor = TypeSwitch<Type, const char *>(element)
                           .Case([](Float16Type) { return "f16"; })
                           .Case([](BFloat16Type) { return "bf16"; })
                           .Case([](Float32Type) { return "tf32"; })
                           .Case([](Float8E4M3FNType) { return "e4m3"; })
                           .Case([](Float8E5M2Type) { return "e5m2"; })
                           .Default([](Type) { return "s8"; });
  return fmt::format("mma.sync.aligned.m{0}n{1}k{2}.row.col.{3}.{4}.{4}.{3} "
                     "{5}, {6}, {7}, {8};",
                     mmaRows, mmaColumns, mmaDepth(elementBytes(element)),
                     isa<IntegerType>(element) ? "s32" : "f32", factor,
                     operandList(0, sumWords), operandList(sumWords, aWords),
                     operandList(sumWords + aWords, bWords),
                     operandList(sumWords + aWords + bWords, sumWords));
}

/// The tensor cores ignore the low bits of a tf32, so an f32 goes in as it is.
Registers operandWords(Emitter &emit, Value operand) {
  Registers words = emit.pack(emit.registersOf(operand));
  for (Value &word : words)
    word = emit.toBits(word, 32);
  return words;
}

Registers lowerToMma(Emitter &emit, DotOp op) {
  MmaLayouts layouts = op.getMmaLayouts();
  Registers a = operandWords(emit, op.getA()),
            b = operandWords(emit, op.getB());
  Registers sums = emit.registersOf(op.getAccumulator());
  unsigned bytes = elementBytes(op.getOperandElementType());
  auto fragment = [&](const Registers &words, const Layout &layout,
                      uint32_t firstIndex, size_t size) {
    return ArrayRef(words).slice(
        layout.registers.preimage(firstIndex) * bytes / 4, size);
  };
  std::string instruction = mmaInstruction(op),
              sum(1, constraintFor(sums[0].getType()));
  std::string constraints = repeated("=" + sum, sumWords) +
                            repeated("r", aWords + bWords) +
                            repeated(sum, sumWords);
  int64_t m = op.getM(), n = op.getN(), k = op.getK();
  for (int64_t depth = 0; depth < k; depth += mmaDepth(bytes))
    for (size_t first = 0; first < sums.size(); first += sumWords) {
      uint32_t index = layouts.accumulator.registers(first);
      uint32_t bRow = index / (m * n) * k + depth;
      Registers operands(fragment(a, layouts.a, index / n * k + depth, aWords));
      llvm::append_range(operands,
                         fragment(b, layouts.b, bRow * n + index % n, bWords));
      llvm::append_range(operands, ArrayRef(sums).slice(first, sumWords));
      llvm::copy(emit.ptx(sums[0].getType(), sumWords, instruction, constraints,
                          operands),
                 &sums[first]);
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
