// Casts between any two number types, each of which rounds at most once.
//
// Floats narrower than f32 are reached through f32. That first step rounds to
// odd: it truncates, and sets the last bit if anything was lost. Such a result
// is never a tie or an exact value of a type with two bits fewer, unless the
// original was, so the second step rounds as if it had seen the original.

#include "compiler/lowering/Lowering.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

using LLVM::FCmpPredicate;
using LLVM::ICmpPredicate;

struct Fp8Format {
  const char *ptxName;
  int fractionBits;
  int bias;
  float largest;
};

constexpr Fp8Format e4m3 = {"e4m3", 3, 7, 448}, e5m2 = {"e5m2", 2, 15, 57344};
/// A NaN in both formats, and the only one of e4m3 but for its sign.
constexpr int fp8NaN = 0x7F;
constexpr int fp8Sign = 0x80;
constexpr int bf16Quiet = 0x40;

constexpr int f32FractionBits = 23, f32Bias = 127;

unsigned widthOf(Value value) {
  return value.getType().getIntOrFloatBitWidth();
}

class Caster {
public:
  Caster(Emitter &emit, Rounding rounding, bool isUnsigned)
      : emit(emit), truncates(rounding == Rounding::TowardZero),
        isUnsigned(isUnsigned), i16(emit.builder.getI16Type()),
        i32(emit.builder.getI32Type()), f16(emit.builder.getF16Type()),
        f32(emit.builder.getF32Type()) {}

  Value cast(Value value, Type from, Type to) {
    if (isFp8(from))
      value = isa<Float8E5M2Type>(from) ? widenE5M2(value) : widenE4M3(value);
    if (value.getType() == to)
      return value;
    if (value.getType().isBF16())
      value = widenBF16(value);
    else if (value.getType().isF16())
      value = emit.make<LLVM::FPExtOp>(f32, value);
    if (isa<IntegerType>(to))
      return toInteger(value, to);
    if (to.getIntOrFloatBitWidth() >= 32)
      return toFloat(value, to);
    value = toOddF32(value);
    if (isFp8(to))
      return toFp8(value, isa<Float8E5M2Type>(to) ? e5m2 : e4m3);
    return toFloat(value, to);
  }

private:
  Emitter &emit;
  bool truncates, isUnsigned;
  Type i16, i32, f16, f32;

  template <typename OpT>
  Value apply(Value value, int64_t number) {
    return emit.make<OpT>(value, emit.integer(value.getType(), number));
  }

  Value compare(ICmpPredicate predicate, Value value, int64_t number) {
    return emit.make<LLVM::ICmpOp>(predicate, value,
                                   emit.integer(value.getType(), number));
  }

  Value real(Type type, double number) {
    return emit.constant(emit.builder.getFloatAttr(type, number));
  }

  Value toInteger(Value value, Type to) {
    if (isa<IntegerType>(value.getType())) {
      if (to.isInteger(1))
        return compare(ICmpPredicate::ne, value, 0);
      if (isUnsigned)
        value = emit.toBits(value, to.getIntOrFloatBitWidth());
      return emit.resize(value, to);
    }
    if (to.isInteger(1))
      return emit.make<LLVM::FCmpOp>(FCmpPredicate::une, value,
                                     real(value.getType(), 0));
    // Out of range gives poison, which must not spread from an unused lane.
    return emit.make<LLVM::FreezeOp>(wholePart(value, to));
  }

  Value wholePart(Value value, Type to) {
    if (isUnsigned)
      return emit.make<LLVM::FPToUIOp>(to, value);
    return emit.make<LLVM::FPToSIOp>(to, value);
  }

  /// One step that the hardware has.
  Value toFloat(Value value, Type to) {
    Type from = value.getType();
    if (from == to)
      return value;
    if (from.isInteger(1) || (isa<IntegerType>(from) && isUnsigned))
      return emit.make<LLVM::UIToFPOp>(to, value);
    if (isa<IntegerType>(from))
      return emit.make<LLVM::SIToFPOp>(to, value);
    if (widthOf(value) < to.getIntOrFloatBitWidth())
      return emit.make<LLVM::FPExtOp>(to, value);
    if (!truncates)
      return emit.make<LLVM::FPTruncOp>(to, value);
    if (to.isF32())
      return truncateToF32(value);
    if (to.isBF16() && !emit.gpu.convertsBf16)
      return truncateToBF16(value);
    const char *text =
        to.isF16() ? "cvt.rz.f16.f32 $0, $1;" : "cvt.rz.bf16.f32 $0, $1;";
    return emit.fromBits(emit.ptx(i16, text, "=h,f", value), to);
  }

  /// The upper half of a NaN may be an infinity, unless its quiet bit is set.
  Value truncateToBF16(Value value) {
    Value bits = apply<LLVM::LShrOp>(emit.toBits(value, 32), 16);
    Value isNaN = emit.make<LLVM::FCmpOp>(FCmpPredicate::uno, value, value);
    Value quiet = apply<LLVM::OrOp>(bits, bf16Quiet);
    return emit.fromBits(emit.make<LLVM::SelectOp>(isNaN, quiet, bits),
                         emit.builder.getBF16Type());
  }

  Value truncateToF32(Value value) {
    if (value.getType().isF64())
      return emit.ptx(f32, "cvt.rz.f32.f64 $0, $1;", "=f,d", value);
    std::string text = fmt::format("cvt.rz.f32.{}{} $0, $1;",
                                   isUnsigned ? 'u' : 's', widthOf(value));
    return emit.ptx(f32, text, widthOf(value) == 64 ? "=f,l" : "=f,r", value);
  }

  Value toOddF32(Value value) {
    Type from = value.getType();
    if (from.isF32() || widthOf(value) < 32)
      return toFloat(value, f32);
    Value truncated = truncateToF32(value), lost;
    if (from.isF64())
      lost = emit.make<LLVM::FCmpOp>(FCmpPredicate::one, value,
                                     emit.make<LLVM::FPExtOp>(from, truncated));
    else
      lost = emit.make<LLVM::ICmpOp>(ICmpPredicate::ne, value,
                                     wholePart(truncated, from));
    Value bits = emit.toBits(truncated, 32);
    return emit.fromBits(emit.make<LLVM::OrOp>(bits, emit.resize(lost, i32)),
                         f32);
  }

  /// A bf16 is the upper half of an f32. Given `fpext` instead, LLVM 22 moves
  /// arithmetic whose result is narrowed to f16 into f16, which has the
  /// precision for bf16 operands but not the range.
  Value widenBF16(Value value) {
    return emit.fromBits(apply<LLVM::ShlOp>(emit.toBits(value, 32), 16), f32);
  }

  /// An e5m2 is the upper half of an f16.
  Value widenE5M2(Value value) {
    return emit.fromBits(apply<LLVM::ShlOp>(emit.toBits(value, 16), 8), f16);
  }

  Value widenE4M3(Value value) {
    Value bits = emit.toBits(value, 16);
    if (emit.gpu.convertsFp8)
      return emit.fromBits(
          emit.ptx(i32, "cvt.rn.f16x2.e4m3x2 $0, $1;", "=r,h", bits), f16);
    // With the fractions lined up, subnormals stay subnormal, and only the
    // biases differ: by 8.
    Value magnitude = apply<LLVM::AndOp>(bits, fp8Sign - 1);
    Value sign = apply<LLVM::ShlOp>(apply<LLVM::AndOp>(bits, fp8Sign), 8);
    Value small = emit.make<LLVM::OrOp>(sign, apply<LLVM::ShlOp>(magnitude, 7));
    Value scaled =
        emit.make<LLVM::FMulOp>(emit.fromBits(small, f16), real(f16, 256));
    return emit.make<LLVM::SelectOp>(
        compare(ICmpPredicate::eq, magnitude, fp8NaN), real(f16, NAN), scaled);
  }

  Value toFp8(Value value, const Fp8Format &format) {
    Value bits;
    if (emit.gpu.convertsFp8 && !truncates)
      bits = emit.ptx(
          i16,
          fmt::format("cvt.rn.satfinite.{}x2.f32 $0, $1, $1;", format.ptxName),
          "=h,f", value);
    else
      bits = encodeFp8(emit.toBits(value, 32), format);
    return emit.resize(bits, emit.builder.getI8Type());
  }

  /// The bits of non-negative floats are ordered as their values, NaN last.
  Value encodeFp8(Value bits, const Fp8Format &format) {
    auto bitsOf = [](float number) { return std::bit_cast<int32_t>(number); };
    Value magnitude = apply<LLVM::AndOp>(bits, INT32_MAX);
    Value clamped = apply<LLVM::UMinOp>(magnitude, bitsOf(format.largest));
    Value isSubnormal = compare(ICmpPredicate::ult, clamped,
                                bitsOf(std::ldexp(1.0F, 1 - format.bias)));
    Value subnormal = encodeSubnormal(clamped, format);
    Value code = emit.make<LLVM::SelectOp>(isSubnormal, subnormal,
                                           encodeNormal(clamped, format));
    code = emit.make<LLVM::SelectOp>(
        compare(ICmpPredicate::ugt, magnitude, bitsOf(INFINITY)),
        emit.i32(fp8NaN), code);
    return emit.make<LLVM::OrOp>(
        code, apply<LLVM::AndOp>(apply<LLVM::LShrOp>(bits, 24), fp8Sign));
  }

  /// A carry out of the fraction moves into the exponent, as it should.
  Value encodeNormal(Value magnitude, const Fp8Format &format) {
    int dropped = f32FractionBits - format.fractionBits;
    Value rebiased = apply<LLVM::SubOp>(magnitude, (f32Bias - format.bias)
                                                       << f32FractionBits);
    if (!truncates) {
      Value isOdd =
          apply<LLVM::AndOp>(apply<LLVM::LShrOp>(rebiased, dropped), 1);
      Value belowHalf = apply<LLVM::AddOp>(rebiased, (1 << (dropped - 1)) - 1);
      rebiased = emit.make<LLVM::AddOp>(belowHalf, isOdd);
    }
    return apply<LLVM::LShrOp>(rebiased, dropped);
  }

  /// The code of a subnormal is its value, counted in least subnormals.
  Value encodeSubnormal(Value magnitude, const Fp8Format &format) {
    double scale = std::ldexp(1.0, format.bias - 1 + format.fractionBits);
    Value count = emit.make<LLVM::FMulOp>(emit.fromBits(magnitude, f32),
                                          real(f32, scale));
    if (!truncates)
      count = emit.make<LLVM::RoundEvenOp>(count);
    return emit.make<LLVM::FPToUIOp>(i32, count);
  }
};

} // namespace

Value castScalar(Emitter &emit, Value value, Type from, Type to) {
  return Caster(emit, Rounding::Nearest, /*isUnsigned=*/false)
      .cast(value, from, to);
}

Registers lower(Emitter &emit, CastOp op) {
  Type from = getElementTypeOrSelf(op.getSource());
  Type to = getElementTypeOrSelf(op.getType());
  Caster caster(emit, op.getRounding().value_or(Rounding::Nearest),
                op.getIsUnsigned());
  return emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
    return caster.cast(row[0], from, to);
  });
}

} // namespace tilefuzz::compiler
