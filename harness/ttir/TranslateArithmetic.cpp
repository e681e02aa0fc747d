// Translates elementwise arithmetic, comparisons, choices and dots.

#include "harness/ttir/Signs.h"
#include "harness/ttir/Translator.h"
#include "program/Typing.h"

namespace tilefuzz::harness::ttir {

using namespace program;
using enum OpKind;
using llvm::StringRef;

// clang-format off
static const llvm::StringMap<OpKind> &namesakes() {
  static const llvm::StringMap<OpKind> table = {
      {"arith.addi", Add}, {"arith.addf", Add}, {"arith.subi", Sub},
      {"arith.subf", Sub}, {"arith.muli", Mul}, {"arith.mulf", Mul},
      {"arith.divsi", Div}, {"arith.divui", Div}, {"arith.divf", Div},
      {"arith.remsi", Rem}, {"arith.remui", Rem}, {"arith.negf", Neg},
      {"arith.minsi", Min}, {"arith.minui", Min}, {"arith.minnumf", Min},
      {"arith.maxsi", Max}, {"arith.maxui", Max}, {"arith.maxnumf", Max},
      {"arith.andi", And}, {"arith.ori", Or}, {"arith.xori", Xor},
      {"arith.shli", Shl}, {"arith.shrsi", Shr}, {"arith.shrui", Shr},
      {"math.absi", Abs}, {"math.absf", Abs}, {"math.floor", Floor},
      {"math.ceil", Ceil}, {"math.exp", Exp}, {"math.exp2", Exp2},
      {"math.log", Log}, {"math.log2", Log2}, {"math.sqrt", Sqrt},
      {"math.rsqrt", Rsqrt}, {"math.sin", Sin}, {"math.cos", Cos},
      {"math.erf", Erf}, {"math.fma", Fma}, {"tt.precise_sqrt", Sqrt},
      {"tt.precise_divf", Div}, {"arith.remf", Fmod}, {"math.tanh", Tanh}};
  return table;
}
// clang-format on

void Translator::addArithmeticRules(Rules &rules) {
  for (StringRef name : namesakes().keys())
    rules[name] = &Translator::namesake;
  rules["tt.extern_elementwise"] = &Translator::library;
  rules["arith.minimumf"] = rules["arith.maximumf"] = &Translator::keepNaN;
  rules["tt.clampf"] = &Translator::clamp;
  rules["tt.mulhiui"] = &Translator::highProduct;
  rules["arith.cmpi"] = &Translator::compareIntegers;
  rules["arith.cmpf"] = &Translator::compareFloats;
  rules["arith.select"] = &Translator::select;
  rules["tt.dot"] = &Translator::dot;
  rules["tt.dot_scaled"] = &Translator::scaledDot;
  rules["tt.histogram"] = &Translator::histogram;
  rules["llvm.intr.assume"] = &Translator::assume;
}

/// What the op comes to on single bits, of which a signed 1 is -1.
static OpKind onBits(OpKind kind, bool isSigned) {
  if (kind == Add || kind == Sub)
    return Xor;
  if (kind == Min || kind == Max)
    return (kind == Min) == isSigned ? Or : And;
  return kind == Mul ? And : kind;
}

Values Translator::namesake(const ir::Op &op) {
  const Values operands = alikeOperands(op);
  OpKind kind = namesakes().at(op.name);
  DType dtype = dtypeOf(operands[0]);
  if (dtype == DType::I1)
    kind = onBits(kind, op.name.ends_with("si"));
  if (kind == Xor && bitsOf(operands[1]) == encodeInteger(dtype, -1))
    return {emit(Not, {operands[0]})};
  if (op.name.starts_with("tt.precise"))
    note("a correctly rounded op becomes the ordinary one");
  return {emit(kind, operands)};
}

Values Translator::keepNaN(const ir::Op &op) {
  const Values operands = alikeOperands(op);
  ValueId result = emit(op.name == "arith.minimumf" ? Min : Max, operands);
  for (ValueId x : operands)
    result = emit(Where, {emit(Ne, {x, x}), x, result});
  return {result};
}

Values Translator::clamp(const ir::Op &op) {
  ValueId x = operand(op, 0);
  ValueId result = emit(Clamp, alikeOperands(op));
  if (op.number("propagateNan").value_or(0) == 0)
    return {result};
  return {emit(Where, {emit(Ne, {x, x}), x, result})};
}

Values Translator::highProduct(const ir::Op &op) {
  const Values factors = alikeOperands(op);
  if (dtypeOf(factors[0]) != DType::U32)
    throw TypeError("its factors are not of 32 bits");
  ValueId product =
      emit(Mul, {cast(factors[0], DType::U64), cast(factors[1], DType::U64)});
  return {cast(emit(Shr, {product, like(product, 32)}), DType::U32)};
}

Values Translator::compareIntegers(const ir::Op &op) {
  static constexpr std::array kinds = {Eq, Ne, Lt, Le, Gt, Ge, Lt, Le, Gt, Ge};
  OpKind kind = kinds.at(op.number("predicate").value_or(0));
  Values operands = alikeOperands(op);
  // This is how the front end casts to i1, and so how it loads one.
  if (kind == Ne && bitsOf(operands[1]) == 0 &&
      dtypeOf(beforeWidening(operands[0])) == DType::I1)
    return {beforeWidening(operands[0])};
  std::optional<bool> isUnsigned = readsUnsigned(op);
  if (isUnsigned && dtypeOf(operands[0]) == DType::I1) {
    operands = {cast(operands[0], DType::I8), cast(operands[1], DType::I8)};
    if (!*isUnsigned)
      std::swap(operands[0], operands[1]);
  }
  return {emit(kind, operands)};
}

/// MLIR numbers the predicates false, oeq, ogt, oge, olt, ole, one, ord, and
/// then those that also hold for NaN: ueq, ugt, uge, ult, ule, une, uno, true.
Values Translator::compareFloats(const ir::Op &op) {
  static constexpr std::array ordered = {Eq, Gt, Ge, Lt, Le};
  static constexpr std::array opposite = {Le, Lt, Ge, Gt};
  const Values both = alikeOperands(op);
  int64_t predicate = op.number("predicate").value_or(0);
  if (predicate == 0 || predicate == 15)
    return {constant(resultType(op), predicate != 0)};
  if (predicate <= 5)
    return {emit(ordered[predicate - 1], both)};
  if (predicate == 13)
    return {emit(Ne, both)};
  if (predicate >= 9 && predicate <= 12)
    return {emit(Not, {emit(opposite[predicate - 9], both)})};
  OpKind below = predicate == 6 || predicate == 8 ? Lt : Le;
  ValueId holds = emit(Or, {emit(below, both), emit(Gt, both)});
  return {predicate < 8 ? holds : emit(Not, {holds})};
}

Values Translator::select(const ir::Op &op) {
  ValueId condition = operand(op, 0);
  const Values choices = alikeOperands(op, 1);
  const Type type = typeOf(choices[0]);
  if (!type.isNumber() && typeOf(condition).isScalar())
    return append(makeIf(program, condition, {.yields = {choices[0]}},
                         {.yields = {choices[1]}}));
  return {emit(Where, {spread(condition, type.shape), choices[0], choices[1]})};
}

/// Triton numbers the precisions tf32, tf32x3, ieee, bf16x3 and bf16x6.
Values Translator::dot(const ir::Op &op) {
  Values operands = alikeOperands(op);
  for (ValueId &value : operands)
    value = withSign(value, false);
  DType dtype = dtypeOf(operands[0]);
  DType sum = dtypeOf(operands[2]);
  int64_t precision = op.number("inputPrecision").value_or(2);
  Attributes attributes;
  if (dtype == DType::F32 && precision != 2)
    attributes.precision = precision == 1 ? Precision::Tf32x3 : Precision::Tf32;
  if (dtype == DType::F32 && precision > 2)
    note("a dot of several bf16 products becomes a tf32 dot");
  if (int64_t narrow = op.number("maxNumImpreciseAcc").value_or(0);
      isFp8(dtype) && narrow > 0 && narrow < typeOf(operands[0]).shape.back())
    note("an fp8 dot loses its limit on imprecise accumulation");
  if (sum == DType::F16 && accumulatorOf(dtype) == DType::F32) {
    note("a dot with an f16 accumulator sums in f32, and then narrows");
    operands[2] = cast(operands[2], DType::F32);
  }
  return {cast(emit(Dot, operands, attributes), sum)};
}

/// Triton numbers the formats e4m3, e5m2, e2m3, e3m2, e2m1, bf16 and fp16.
Values Translator::scaledDot(const ir::Op &op) {
  static const std::map<int64_t, DType> formats = {{0, DType::F8E4M3},
                                                   {1, DType::F8E5M2},
                                                   {4, DType::U8},
                                                   {5, DType::BF16},
                                                   {6, DType::F16}};
  llvm::SmallVector<int, 4> counts = op.numbers("operandSegmentSizes");
  if (counts.size() != 5)
    throw TypeError("it does not say which operands are scales");
  Values operands;
  for (ir::ValueId value : op.operands)
    operands.push_back(withSign(translated[value], true));
  Attributes attributes{.ignoresNaNScales = op.find("fastMath") == "true"};
  for (int side : {0, 1}) {
    auto format = formats.find(
        op.number(side == 0 ? "a_elem_type" : "b_elem_type").value_or(-1));
    if (format == formats.end())
      throw TypeError("a factor has floats of 6 bits");
    operands[side] = bitcast(operands[side], format->second);
    attributes.factors[side] = {
        .hasScales = counts[3 + side] > 0,
        .packsAcross =
            op.find(side == 0 ? "lhs_k_pack" : "rhs_k_pack") == "false"};
  }
  return {emit(DotScaled, operands, attributes)};
}

Values Translator::histogram(const ir::Op &op) {
  Values operands = {cast(operand(op, 0), DType::I32)};
  addMask(operands, op, 1);
  return {emit(Histogram, operands, {}, resultType(op).withDType(DType::I32))};
}

Values Translator::assume(const ir::Op &op) {
  if (bitsOf(operand(op, 0)) == 1)
    return {};
  return emitAll(Assume, {operand(op, 0)});
}

} // namespace tilefuzz::harness::ttir
