// Binary floating-point formats, and rounding into them.

#pragma once

#include <cstdint>

namespace tilefuzz::emulator {

constexpr uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

enum class Rounding { NearestEven, NearestAway, TowardZero, Down, Up };

/// What becomes of infinities, and of values that would round to them.
enum class Overflow { ToInfinity, Saturate };

struct Format {
  int exponentBits;
  int fractionBits;
  /// Without infinities, only the all-ones magnitude is a NaN.
  bool hasInfinity = true;
  /// The formats of under eight bits have only numbers.
  constexpr bool hasNaN() const { return bits() >= 8; }

  constexpr int bits() const { return 1 + exponentBits + fractionBits; }
  constexpr int minExponent() const { return 2 - (1 << (exponentBits - 1)); }
  constexpr uint64_t signBit() const { return uint64_t{1} << (bits() - 1); }
  /// The NaN that NVIDIA hardware computes in every format but f64, or
  /// the largest number of one that has none.
  constexpr uint64_t canonicalNaN() const { return signBit() - 1; }
  /// The first magnitude that is not finite.
  constexpr uint64_t infinity() const {
    if (hasInfinity)
      return lowBits(exponentBits) << fractionBits;
    return hasNaN() ? canonicalNaN() : signBit();
  }
  constexpr uint64_t magnitude(uint64_t x) const { return x & (signBit() - 1); }
  constexpr bool isNaN(uint64_t x) const {
    return hasInfinity ? magnitude(x) > infinity() : magnitude(x) == infinity();
  }
  /// Replaces a subnormal by the zero of its sign.
  constexpr uint64_t flush(uint64_t x) const {
    return magnitude(x) >> fractionBits ? x : x & signBit();
  }

  /// Exact. Ignores bits above the format's; a NaN is made quiet.
  double decode(uint64_t x) const;
  /// Any NaN becomes the canonical one.
  uint64_t encode(double value, Rounding rounding = Rounding::NearestEven,
                  Overflow overflow = Overflow::ToInfinity) const;
  /// Rounds `significand * 2^exponent`.
  uint64_t encode(bool negative, uint64_t significand, int exponent,
                  Rounding rounding,
                  Overflow overflow = Overflow::ToInfinity) const;
  /// Keeps the sign and the leading payload bits of a quiet NaN.
  uint64_t encodePayload(double nan) const;

  bool operator==(const Format &) const = default;
};

inline constexpr Format e2m1{2, 1, false};
inline constexpr Format e2m3{2, 3, false};
inline constexpr Format e3m2{3, 2, false};
inline constexpr Format e4m3{4, 3, false};
inline constexpr Format e5m2{5, 2};
inline constexpr Format f16{5, 10};
inline constexpr Format bf16{8, 7};
/// Held in the upper bits of a 32-bit register.
inline constexpr Format tf32{8, 10};
inline constexpr Format f32{8, 23};
inline constexpr Format f64{11, 52};

inline constexpr int tf32Padding = f32.bits() - tf32.bits();
inline constexpr uint64_t f64QuietBit = uint64_t{1} << 51;
/// What an invalid f64 operation gives when no operand is a NaN.
inline constexpr uint64_t f64DefaultNaN = 0xFFF8'0000'0000'0000;

double roundToIntegral(double value, Rounding rounding);

/// Clamps to [+0, 1] as `.sat` does, which takes a NaN to zero.
template <class T>
T clampToUnit(T value) {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

} // namespace tilefuzz::emulator
