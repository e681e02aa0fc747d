// Float arithmetic that is correctly rounded.

#include "emulator/instructions/Approximate.h"
#include "emulator/instructions/FloatMode.h"
#include "emulator/instructions/Lanewise.h"
#include "emulator/numerics/Double.h"

#include <cfenv>

namespace tilefuzz::emulator {
namespace {

int hostRounding(Rounding rounding) {
  return rounding == Rounding::TowardZero ? FE_TOWARDZERO
         : rounding == Rounding::Down     ? FE_DOWNWARD
         : rounding == Rounding::Up       ? FE_UPWARD
                                          : FE_TONEAREST;
}

/// Like `emitLanewise`, with the host's arithmetic in the mode `rounding`.
template <class T, class Function, class... Sources>
void emitRounded(Decoder &d, Rounding rounding, Function function,
                 Register result, Sources... sources) {
  int mode = hostRounding(rounding);
  d.emit([=](Warp &warp) {
    // The calls may touch the registers, so no arithmetic moves across them.
    if (mode != FE_TONEAREST)
      std::fesetround(mode);
    std::array<T, warpSize> values;
    for (unsigned lane = 0; lane < warpSize; ++lane)
      values[lane] = function(warp.get<T>(sources, lane)...);
    warp.write(result, values);
    if (mode != FE_TONEAREST)
      std::fesetround(FE_TONEAREST);
  });
}

/// `operation` on the bits of f32 values, without a branch.
template <class Operation>
auto onSingles(FloatMode mode, Operation operation) {
  uint32_t keptOfSubnormal = mode.flushes ? f32.signBit() : ~0u;
  auto flush = [=](uint32_t x) {
    return x & uint32_t(f32.infinity()) ? x : x & keptOfSubnormal;
  };
  return [=, clamps = mode.clamps](auto... operands) {
    float value = operation(std::bit_cast<float>(flush(operands))...);
    value = clamps ? clampToUnit(value) : value;
    return std::isnan(value) ? uint32_t(f32.canonicalNaN())
                             : flush(std::bit_cast<uint32_t>(value));
  };
}

/// For `.f32x2`.
template <class Function>
auto onPairs(Function onSingle) {
  return [=](auto... operands) {
    return onSingle(uint32_t(operands)...) |
           uint64_t{onSingle(uint32_t(operands >> 32)...)} << 32;
  };
}

template <class Operation>
auto onDoubles(Operation operation) {
  return [=](auto... operands) {
    return propagateNaN(operation(std::bit_cast<double>(operands)...),
                        {operands...});
  };
}

/// As in `fma.rn.f32.f16`, where all sources but the last are `narrow`.
template <size_t Arity, class Function>
void emitMixed(Decoder &d, Rounding rounding, Type narrow, Function onSingle) {
  auto widen = [format = narrow.format](uint32_t half) {
    return std::bit_cast<uint32_t>(float(format->decode(half)));
  };
  Register result = d.result(f32Type), a = d.source(narrow);
  if constexpr (Arity == 2) {
    emitRounded<uint32_t>(
        d, rounding,
        [=](uint32_t x, uint32_t z) { return onSingle(widen(x), z); }, result,
        a, d.source(f32Type));
  } else if constexpr (Arity == 3) {
    Register b = d.source(narrow);
    emitRounded<uint32_t>(
        d, rounding,
        [=](uint32_t x, uint32_t y, uint32_t z) {
          return onSingle(widen(x), widen(y), z);
        },
        result, a, b, d.source(f32Type));
  }
}

/// Emits `operation` in the host's own f32 or f64, or `onHalves` for the 16-bit
/// formats. That one must leave no doubt for the rounding that follows it.
template <size_t Arity, class Operation>
void emitArithmetic(Decoder &d, Operation operation, RealFunction onHalves) {
  FloatMode mode = takeFloatMode(d);
  Type type = mode.type;
  Rounding rounding = d.rounding().value_or(Rounding::NearestEven);
  mode.clamps = !type.isWide() && d.take("sat");
  if (type.elementBits() == 16) {
    d.check(onHalves && rounding == Rounding::NearestEven);
    mode.rectifies = Arity == 3 && d.take("relu");
    return emitViaDouble(d, mode, Arity, onHalves);
  }
  d.check(!(type.is(f64) && mode.flushes));
  if (d.hasFloatType()) {
    Type narrow = d.type();
    d.check(Arity > 1 && type == f32Type && narrow.bits == 16);
    return emitMixed<Arity>(d, rounding, narrow, onSingles(mode, operation));
  }
  withOperands<Arity>(d, type, [&](auto... operands) {
    if (type.count == 2)
      emitRounded<uint64_t>(d, rounding, onPairs(onSingles(mode, operation)),
                            operands...);
    else if (type.isWide())
      emitRounded<uint64_t>(d, rounding, onDoubles(operation), operands...);
    else
      emitRounded<uint32_t>(d, rounding, onSingles(mode, operation),
                            operands...);
  });
}

/// An f64 has over twice the bits of a half, so rounding twice does no harm.
template <class Operation>
void emitBinary(Decoder &d) {
  emitArithmetic<2>(d, Operation(), [](double a, double b, double) {
    return Operation()(a, b);
  });
}

/// `a * b + c` rounded to odd, which a second rounding cannot get wrong.
double fmaOfHalves(double a, double b, double c) {
  double product = a * b;
  double sum = product + c;
  double share = sum - product;
  double error = (product - (sum - share)) + (c - share);
  if (!std::isfinite(sum) || error == 0 || (std::bit_cast<uint64_t>(sum) & 1))
    return sum;
  return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

/// `floatExtreme` for f32, without a branch.
void emitSingleExtreme(Decoder &d, bool maximum) {
  auto pick = [=](uint32_t a, uint32_t b) {
    auto rank = [](uint32_t x) {
      return int32_t(x ^ (int32_t(x) >> 31 & INT32_MAX));
    };
    auto isNaN = [](uint32_t x) {
      return int32_t(x & INT32_MAX) > int32_t(f32.infinity());
    };
    uint32_t better = (rank(a) < rank(b)) == maximum ? b : a;
    uint32_t withoutA = isNaN(b) ? uint32_t(f32.canonicalNaN()) : b;
    return isNaN(a) ? withoutA : isNaN(b) ? a : better;
  };
  withOperands<2>(d, f32Type, [&](auto... operands) {
    emitLanewise<uint32_t>(d, pick, operands...);
  });
}

void emitExtremeOfThree(Decoder &d, FloatMode mode, bool maximum,
                        bool keepsNaN) {
  uint64_t kept = d.take("abs") ? ~f32.signBit() : ~uint64_t{0};
  auto pick = [=](uint64_t a, uint64_t b, uint64_t c) {
    uint64_t first = floatExtreme(f32, maximum, a & kept, b & kept, keepsNaN);
    uint64_t picked = floatExtreme(f32, maximum, first, c & kept, keepsNaN);
    return mode.flushes ? f32.flush(picked) : picked;
  };
  emitExtended(d, pick, f32Type, f32Type, f32Type, f32Type);
}

} // namespace

void decodeFloatAdd(Decoder &d) { emitBinary<std::plus<>>(d); }

void decodeFloatSubtract(Decoder &d) { emitBinary<std::minus<>>(d); }

void decodeFloatMultiply(Decoder &d) { emitBinary<std::multiplies<>>(d); }

void decodeFma(Decoder &d) {
  emitArithmetic<3>(
      d, [](auto a, auto b, auto c) { return std::fma(a, b, c); }, fmaOfHalves);
}

void decodeFloatDivide(Decoder &d) {
  if (!emitIfApproximate(d))
    emitArithmetic<2>(d, std::divides(), nullptr);
}

void decodeReciprocal(Decoder &d) {
  if (!emitIfApproximate(d))
    emitArithmetic<1>(d, [](auto a) { return 1 / a; }, nullptr);
}

void decodeSquareRoot(Decoder &d) {
  if (!emitIfApproximate(d))
    emitArithmetic<1>(d, [](auto a) { return std::sqrt(a); }, nullptr);
}

/// Hardware computes these by adding to -0, so a NaN comes out as from `add`.
void decodeFloatSign(Decoder &d) {
  RealFunction negate = [](double a, double, double) { return -a; };
  RealFunction absolute = [](double a, double, double) { return std::abs(a); };
  emitViaDouble(d, takeFloatMode(d), 1,
                d.mnemonic() == "neg" ? negate : absolute);
}

void decodeFloatExtreme(Decoder &d) {
  FloatMode mode = takeFloatMode(d);
  Type type = mode.type;
  bool maximum = d.mnemonic() == "max";
  bool keepsNaN = !type.isWide() && d.take("NaN");
  d.check(type.count == 1 || type.bits == 32);
  if (type.is(f32) && d.operandsLeft() == 4)
    return emitExtremeOfThree(d, mode, maximum, keepsNaN);
  // With `.xorsign.abs`, magnitudes are compared and the signs multiplied.
  uint64_t sign = 0;
  if (!type.isWide() && d.take("xorsign")) {
    d.require("abs");
    sign = type.format->signBit();
  }
  if (type.is(f32) && !keepsNaN && !sign && !mode.flushes)
    return emitSingleExtreme(d, maximum);
  auto pick = [=](uint64_t a, uint64_t b) {
    const Format &format = *type.format;
    uint64_t picked =
        floatExtreme(format, maximum, a & ~sign, b & ~sign, keepsNaN);
    if (!format.isNaN(picked))
      picked |= (a ^ b) & sign;
    return mode.flushes ? format.flush(picked) : picked;
  };
  auto pickEach = [=](uint64_t a, uint64_t b) {
    if (type.count == 1)
      return pick(a, b);
    return pick(a & 0xFFFF, b & 0xFFFF) | pick(a >> 16, b >> 16) << 16;
  };
  emitExtended(d, pickEach, type, type, type);
}

void decodeCopySign(Decoder &d) {
  Type type = d.type();
  d.check(type.is(f32) || type.is(f64));
  uint64_t sign = type.format->signBit();
  emitModular<2>(d, type,
                 [=](auto a, auto b) { return (a & sign) | (b & ~sign); });
}

} // namespace tilefuzz::emulator
