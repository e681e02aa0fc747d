// Matrix products, on the tensor cores or by multiply-adds.

#include "compiler/lowering/Lowering.h"

#include <fmt/format.h>
#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// The words that one thread has of the fragments that the layouts are made of.
constexpr size_t aWords = 4, bWords = 2, sumWords = 4;

/// One `mma.sync`, which takes the whole of those fragments or a part.
///
/// A's words are its upper and lower eight rows for the first 16 bytes of
/// depth, and then for the second. B's are those two depths, and the sum has
/// two for each eight rows. So sm_75's m16n8k8 of f16 takes the words 0 and 1
/// of A with 0 of B, and then 2 and 3 with 1.
class Mma {
public:
  Mma(DotOp op, Type sum);

  /// Adds the product of two fragments to a third.
  void emitAll(Emitter &emit, ArrayRef<Value> a, ArrayRef<Value> b,
               MutableArrayRef<Value> sums) const {
    for (size_t depth = 0; depth < bWords; depth += depths)
      for (size_t row = 0; row < aWords / bWords; row += rows) {
        MutableArrayRef<Value> part = sums.slice(2 * row, 2 * rows);
        Registers operands(a.slice(2 * depth + row, depths * rows));
        llvm::append_range(operands, b.slice(depth, depths));
        llvm::append_range(operands, part);
        llvm::copy(emit.ptx(part[0].getType(), part.size(), text, constraints,
                            operands),
                   part.begin());
      }
  }

private:
  /// In eights, and in 16 bytes.
  size_t rows, depths;
  std::string text, constraints;
};

Mma::Mma(DotOp op, Type sum) {
  Type element = op.getOperandElementType();
  const char *factor = TypeSwitch<Type, const char *>(element)
                           .Case([](Float16Type) { return "f16"; })
                           .Case([](BFloat16Type) { return "bf16"; })
                           .Case([](Float32Type) { return "tf32"; })
                           .Case([](Float8E4M3FNType) { return "e4m3"; })
                           .Case([](Float8E5M2Type) { return "e5m2"; })
                           .Default([](Type) { return "s8"; });
  MmaForm form = op.getMmaForm(element);
  rows = form.rows / 8;
  depths = form.depthBytes / 16;
  size_t ofSum = 2 * rows, ofA = rows * depths, ofB = depths;
  text = fmt::format(
      "mma.sync.aligned.m{0}n{1}k{2}.row.col.{3}.{4}.{4}.{3} "
      "{5}, {6}, {7}, {8};",
      form.rows, mmaColumns, form.depthBytes / elementBytes(element),
      isa<IntegerType>(element) ? "s32" : "f32", factor, operandList(0, ofSum),
      operandList(ofSum, ofA), operandList(ofSum + ofA, ofB),
      operandList(ofSum + ofA + ofB, ofSum));
  std::string letter(1, constraintFor(sum));
  constraints = repeated("=" + letter, ofSum) + repeated("r", ofA + ofB) +
                repeated(letter, ofSum);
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
  Mma mma(op, sums[0].getType());
  int64_t m = op.getM(), n = op.getN(), k = op.getK();
  for (int64_t depth = 0; depth < k; depth += mmaDepth(bytes))
    for (size_t first = 0; first < sums.size(); first += sumWords) {
      uint32_t index = layouts.accumulator.registers(first);
      uint32_t bRow = index / (m * n) * k + depth;
      mma.emitAll(emit, fragment(a, layouts.a, index / n * k + depth, aWords),
                  fragment(b, layouts.b, bRow * n + index % n, bWords),
                  MutableArrayRef(sums).slice(first, sumWords));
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
  Value bSlots = emit.offset(aSlots, type, emit.i32(plan.firstSlotOfB()));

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
