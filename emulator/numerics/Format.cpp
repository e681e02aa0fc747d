// Rounds with integer arithmetic, so that one routine serves every format.

#include "emulator/numerics/Format.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tilefuzz::emulator {
namespace {

constexpr int f64Bias = 1023;

bool truncates(Rounding rounding, bool negative) {
  return rounding == Rounding::TowardZero ||
         rounding == (negative ? Rounding::Up : Rounding::Down);
}

/// `rest` is the dropped part, as a 64-bit fraction of the last kept place.
bool roundsAway(Rounding rounding, bool negative, bool odd, uint64_t rest) {
  constexpr uint64_t half = uint64_t{1} << 63;
  if (rounding == Rounding::NearestEven)
    return rest > half - odd;
  if (rounding == Rounding::NearestAway)
    return rest >= half;
  return rest != 0 && !truncates(rounding, negative);
}

double powerOfTwo(int exponent) {
  return std::bit_cast<double>(uint64_t(exponent + f64Bias)
                               << f64.fractionBits);
}

} // namespace

double Format::decode(uint64_t x) const {
  if (*this == f64)
    return std::bit_cast<double>(isNaN(x) ? x | f64QuietBit : x);
  uint64_t size = magnitude(x);
  uint64_t aligned = size << (f64.fractionBits - fractionBits);
  uint64_t result = 0;
  if (size >= infinity())
    result = f64.infinity() | aligned | (isNaN(x) ? f64QuietBit : 0);
  else if (size >> fractionBits)
    result =
        aligned + (uint64_t(f64Bias - 1 + minExponent()) << f64.fractionBits);
  else
    result = std::bit_cast<uint64_t>(int(size) *
                                     powerOfTwo(minExponent() - fractionBits));
  return std::bit_cast<double>(result | (x >> (bits() - 1) << 63));
}

uint64_t Format::encode(bool negative, uint64_t significand, int exponent,
                        Rounding rounding, Overflow overflow) const {
  uint64_t sign = negative ? signBit() : 0;
  if (significand == 0)
    return sign;
  int zeros = std::countl_zero(significand);
  significand <<= zeros;
  int leading = exponent + 63 - zeros;
  int binade = std::max(leading, minExponent());
  int dropped = 63 - fractionBits + binade - leading;

  uint64_t kept = dropped < 64 ? significand >> dropped : 0;
  uint64_t rest = dropped <= 64 ? significand << (64 - dropped) : 1;
  // The hidden bit of `kept`, and any carry, add to the exponent field.
  uint64_t size = (uint64_t(binade - minExponent()) << fractionBits) + kept +
                  roundsAway(rounding, negative, kept & 1, rest);
  if (size < infinity())
    return sign | size;
  bool finite = overflow == Overflow::Saturate || truncates(rounding, negative);
  return sign | (infinity() - finite);
}

uint64_t Format::encode(double value, Rounding rounding,
                        Overflow overflow) const {
  if (std::isnan(value))
    return canonicalNaN();
  bool negative = std::signbit(value);
  if (std::isinf(value))
    return (negative ? signBit() : 0) |
           (infinity() - (overflow == Overflow::Saturate));
  uint64_t size = f64.magnitude(std::bit_cast<uint64_t>(value));
  int field = std::max(int(size >> f64.fractionBits), 1);
  uint64_t significand = size - (uint64_t(field - 1) << f64.fractionBits);
  return encode(negative, significand, field - f64Bias - f64.fractionBits,
                rounding, overflow);
}

uint64_t Format::encodePayload(double nan) const {
  uint64_t payload = std::bit_cast<uint64_t>(nan) & lowBits(f64.fractionBits);
  return (std::signbit(nan) ? signBit() : 0) | infinity() |
         payload >> (f64.fractionBits - fractionBits);
}

double roundToIntegral(double value, Rounding rounding) {
  switch (rounding) {
  case Rounding::NearestEven:
    return std::nearbyint(value);
  case Rounding::NearestAway:
    return std::round(value);
  case Rounding::TowardZero:
    return std::trunc(value);
  case Rounding::Down:
    return std::floor(value);
  case Rounding::Up:
    return std::ceil(value);
  }
  __builtin_unreachable();
}

} // namespace tilefuzz::emulator
