// Translates constants and casts.

#include "harness/ttir/Signs.h"
#include "harness/ttir/Translator.h"
#include "program/Typing.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::ttir {

using namespace program;
using llvm::StringRef;

void Translator::addCastRules(Rules &rules) {
  rules["arith.constant"] = &Translator::literal;
  rules["ub.poison"] = rules["llvm.mlir.undef"] = &Translator::poison;
  for (const char *name :
       {"arith.extsi", "arith.extui", "arith.sitofp", "arith.uitofp"})
    rules[name] = &Translator::fromInteger;
  rules["arith.trunci"] = &Translator::truncate;
  for (const char *name : {"arith.extf", "arith.truncf", "tt.fp_to_fp",
                           "arith.fptosi", "arith.fptoui"})
    rules[name] = &Translator::fromFloat;
  rules["arith.bitcast"] = rules["tt.bitcast"] = &Translator::reinterpret;
}

/// MLIR writes a float in decimal if that gives it back, and else as its bits.
static std::optional<Bits> parseLiteral(StringRef text, DType dtype) {
  if (text == "true" || text == "false")
    return text == "true";
  if (Bits bits = 0; text.starts_with("0x") && llvm::to_integer(text, bits))
    return bits;
  if (double real = 0; isFloat(dtype) && llvm::to_float(text, real))
    return encodeFloat(dtype, real);
  if (int64_t whole = 0; llvm::to_integer(text, whole, 10))
    return encodeInteger(dtype, whole);
  return std::nullopt;
}

Values Translator::literal(const ir::Op &op) {
  const Type type = resultType(op);
  StringRef text = op.find("value").value_or("").split(" : ").first;
  if (text.consume_front("dense<"))
    text.consume_back(">");
  std::optional<Bits> bits = parseLiteral(text, type.dtype);
  if (!bits)
    throw TypeError("its elements are not all the same");
  return {constant(type, *bits)};
}

Values Translator::poison(const ir::Op &op) {
  if (!resultType(op).isNumber())
    throw TypeError("it stands for a pointer");
  return {constant(resultType(op), 0)};
}

Values Translator::fromInteger(const ir::Op &op) {
  ValueId value = alikeOperands(op)[0];
  // A signed bit is 0 or -1.
  if (dtypeOf(value) == DType::I1 && readsUnsigned(op) == false)
    value = emit(OpKind::Neg, {cast(value, DType::I8)});
  return {cast(value, resultType(op).dtype)};
}

/// The language's cast to i1 tests for zero, and this keeps the lowest bit.
Values Translator::truncate(const ir::Op &op) {
  ValueId value = operand(op, 0);
  DType to = resultType(op).dtype;
  if (to == DType::I1 && dtypeOf(beforeWidening(value)) != DType::I1)
    value = emit(OpKind::And, {value, like(value, 1)});
  return {cast(value, to)};
}

Values Translator::fromFloat(const ir::Op &op) {
  ValueId value = operand(op, 0);
  Type type = resultType(op);
  if (op.find("roundingmode"))
    throw TypeError("it states a rounding mode");
  if (type.dtype == DType::I1)
    return {cast(cast(value, DType::I8), DType::I1)};
  if (std::optional<bool> isUnsigned = readsUnsigned(op))
    return {cast(value, ttir::withSign(type.dtype, *isUnsigned))};
  // Triton numbers the modes rtz and rtne, and always states one for fp8.
  std::optional<int64_t> mode = op.number("rounding");
  if (!mode || (mode == 1 && isFp8(type.dtype)) || type == typeOf(value))
    return {cast(value, type.dtype)};
  return {
      emit(OpKind::Cast, {value},
           {.rounding = mode == 0 ? Rounding::TowardZero : Rounding::Nearest},
           type)};
}

/// A pointer keeps the dtype of its buffer, and its accesses cast instead.
Values Translator::reinterpret(const ir::Op &op) {
  ValueId value = operand(op, 0);
  const Type type = resultType(op);
  if (type.isNumber() != typeOf(value).isNumber())
    throw TypeError("it takes a pointer for a number");
  if (type.isNumber())
    return {bitcast(value, type.dtype)};
  if (byteSize(type.dtype) != byteSize(dtypeOf(value)))
    throw TypeError("it changes the size of what a pointer points to");
  return {value};
}

} // namespace tilefuzz::harness::ttir
