// `cvt`, between any two of the integer and float types.

#include "emulator/instructions/FloatMode.h"
#include "emulator/instructions/Lanewise.h"

#include <cmath>

namespace tilefuzz::emulator {
namespace {

constexpr Choice<Rounding> integralRoundings[] = {
    {"rni", Rounding::NearestEven},
    {"rzi", Rounding::TowardZero},
    {"rmi", Rounding::Down},
    {"rpi", Rounding::Up},
};

uint64_t largestOf(Type type) { return lowBits(type.bits - type.isSigned()); }

uint64_t smallestOf(Type type) {
  return type.isSigned() ? ~largestOf(type) : 0;
}

/// Takes `.ftz`, which concerns only the f32 side of a conversion.
std::pair<FloatMode, FloatMode> takeModes(Decoder &d, Type to, Type from) {
  bool flushes = (to.is(f32) || from.is(f32)) && d.take("ftz");
  return {{to, flushes && to.is(f32), d.take("sat")},
          {from, flushes && from.is(f32)}};
}

void integerToInteger(Decoder &d, Type to, Type from) {
  if (d.take("sat")) {
    auto saturate = [=](uint64_t a) {
      if (isLess(from, a, 0))
        return uint64_t(std::max<int64_t>(a, smallestOf(to)));
      return std::min(a, largestOf(to));
    };
    return emitExtended(d, saturate, to, from);
  }
  Register result = d.result(to), source = d.source(from);
  // Extending from the narrower type fills a result register of any width.
  Type narrower = to.bits <= from.bits ? to : from;
  uint64_t kept = to.isSigned() ? ~uint64_t{0} : lowBits(to.bits);
  d.emit([=](Warp &warp) {
    WideLanes values = warp.read(source, narrower);
    for (uint64_t &value : values)
      value &= kept;
    warp.write(result, values);
  });
}

void integerToFloat(Decoder &d, Type to, Type from) {
  Rounding rounding = d.need(d.rounding(), "a rounding mode");
  bool clamps = takeModes(d, to, from).first.clamps;
  auto convert = [=](uint64_t a) {
    bool negative = isLess(from, a, 0);
    if (clamps)
      return to.format->encode(!negative && a != 0 ? 1 : 0);
    return to.format->encode(negative, negative ? -a : a, 0, rounding);
  };
  emitExtended(d, convert, to, from);
}

void floatToInteger(Decoder &d, Type to, Type from) {
  Rounding rounding = d.need(d.choose(integralRoundings), "a rounding mode");
  FloatMode source = takeModes(d, to, from).second;
  double limit = std::ldexp(1, to.bits - to.isSigned());
  uint64_t ofNaN = to.isWide() || from.isWide()
                       ? to.extend(uint64_t{1} << (to.bits - 1))
                       : 0;
  auto convert = [=](uint64_t a) -> uint64_t {
    double value = roundToIntegral(source.decode(a), rounding);
    if (std::isnan(value))
      return ofNaN;
    if (value >= limit)
      return largestOf(to);
    if (value <= (to.isSigned() ? -limit : 0))
      return smallestOf(to);
    return to.isSigned() ? uint64_t(int64_t(value)) : uint64_t(value);
  };
  emitExtended(d, convert, to, from);
}

/// Converts one element.
struct FloatConversion {
  FloatMode to, from;
  std::optional<Rounding> toIntegral;
  Rounding rounding = Rounding::NearestEven;
  Overflow overflow = Overflow::ToInfinity;

  uint64_t operator()(uint64_t bits) const {
    double value = from.decode(bits);
    if (std::isnan(value) && !to.clamps)
      return convertNaN(bits, value);
    if (toIntegral)
      value = roundToIntegral(value, *toIntegral);
    uint64_t result = to.encode(value, rounding, overflow);
    return to.type.is(tf32) ? result << tf32Padding : result;
  }

  uint64_t convertNaN(uint64_t bits, double nan) const {
    const Format &format = *to.type.format;
    if (to.type.isWide() || from.type.isWide())
      return format.encodePayload(nan);
    // These two are done by integer instructions, which keep the payload.
    if (from.type.is(bf16) && to.type.is(f32) && !to.flushes)
      return bits << 16;
    if (to.type.is(tf32) && rounding == Rounding::NearestAway)
      return bits & ~lowBits(tf32Padding);
    return format.canonicalNaN() << (to.type.is(tf32) ? tf32Padding : 0);
  }
};

void floatToFloat(Decoder &d, Type to, Type from) {
  auto [toMode, fromMode] = takeModes(d, to, from);
  toMode.rectifies = d.take("relu");
  FloatConversion convert{toMode, fromMode};
  if (to == from)
    convert.toIntegral = d.choose(integralRoundings);
  if (to.is(tf32) && d.take("rna"))
    convert.rounding = Rounding::NearestAway;
  else
    convert.rounding = d.rounding().value_or(Rounding::NearestEven);
  if (d.take("satfinite"))
    convert.overflow = Overflow::Saturate;
  d.check(!from.is(tf32) && from.count <= to.count &&
          !(to.isWide() && to.count > 1) &&
          (to.format->hasNaN() || convert.overflow == Overflow::Saturate));

  unsigned width = to.elementBits();
  auto pack = [=](uint64_t high, uint64_t low) {
    return convert(high) << width | convert(low);
  };
  auto repack = [=](uint64_t pair) {
    return pack(from.element(pair, 1), from.element(pair, 0));
  };
  if (to.count == 1)
    emitExtended(d, convert, to, from);
  else if (from.count == 1)
    emitExtended(d, pack, to, from, from);
  else
    emitExtended(d, repack, to, from);
}

/// ue8m0 is the exponent field of an f32 or a bf16, but its 0 is no zero.
void convertScales(Decoder &d) {
  constexpr Type pair = b32Type.withBits(16);
  constexpr uint64_t nan = 0xFF;
  Type other = d.anyType();
  Rounding rounding = d.need(d.rounding(), "a rounding mode");
  bool isPair = other.is(bf16) && other.count == 2;
  if (rounding == Rounding::NearestEven) {
    d.check(isPair);
    auto widen = [](uint64_t scale) {
      return scale == nan ? bf16.canonicalNaN()
                          : bf16.encode(std::ldexp(1, int(scale) - 127));
    };
    return emitExtended(
        d, [=](uint64_t a) { return widen(a >> 8) << 16 | widen(a & 0xFF); },
        other, pair);
  }
  d.check(rounding != Rounding::Down && (isPair || other == f32Type));
  uint64_t largest = d.take("satfinite") ? nan - 1 : nan;
  auto narrow = [=](uint64_t bits) {
    double size = std::abs(other.format->decode(bits));
    if (std::isnan(size))
      return nan;
    size = std::clamp(size, 0x1p-127, 0x1p128);
    int power = std::ilogb(size);
    power += rounding == Rounding::Up && size > std::ldexp(1, power);
    return std::min<uint64_t>(power + 127, largest);
  };
  auto pack = [=](uint64_t high, uint64_t low) {
    return narrow(high) << 8 | narrow(low);
  };
  if (isPair)
    emitExtended(
        d, [=](uint64_t a) { return pack(a >> 16, a & 0xFFFF); }, pair, other);
  else
    emitExtended(d, pack, pair, other, other);
}

} // namespace

void decodeConvert(Decoder &d) {
  if (d.take("ue8m0x2"))
    return convertScales(d);
  Type to = d.anyType();
  Type from = d.anyType();
  if (to.isFloat() && from.isFloat())
    return floatToFloat(d, to, from);
  for (Type type : {to, from})
    d.check(type.count == 1 && type != predicateType && !type.is(tf32) &&
            !(type.isFloat() && type.bits == 8));
  if (to.isFloat())
    integerToFloat(d, to, from);
  else if (from.isFloat())
    floatToInteger(d, to, from);
  else
    integerToInteger(d, to, from);
}

} // namespace tilefuzz::emulator
