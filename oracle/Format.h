// Float formats, and the rounding of doubles and enclosures to them.

#pragma once

#include "oracle/Enclosure.h"

#include <bit>

namespace tilefuzz::oracle {

enum class RoundingMode : uint8_t { NearestEven, NearestAway, TowardZero };

/// 2^exponent, for the exponents of all positive doubles.
constexpr double powerOfTwo(int exponent) {
  return std::bit_cast<double>(exponent >= -1022
                                   ? Bits(exponent + 1023) << 52
                                   : Bits(1) << (exponent + 1074));
}

/// The exponent of a double's leading bit; -1023 for zeros and subnormals.
constexpr int exponentOf(double value) {
  return static_cast<int>(std::bit_cast<Bits>(value) >> 52 & 0x7FF) - 1023;
}

/// The next double above, and below. Infinities step only toward zero.
inline double stepUp(double value) {
  if (value == 0 || !std::isfinite(value))
    return std::nextafter(value, INFINITY);
  return std::bit_cast<double>(std::bit_cast<int64_t>(value) +
                               (value > 0 ? 1 : -1));
}
inline double stepDown(double value) { return -stepUp(-value); }

/// `x + y` less its nearest double, exactly, if that double is finite.
inline double additionError(double x, double y) {
  if (std::abs(x) < std::abs(y))
    std::swap(x, y);
  return y - ((x + y) - x);
}

/// The least double that is not below `x + y`, and the greatest not above it.
inline double addUp(double x, double y) {
  return additionError(x, y) > 0 ? stepUp(x + y) : x + y;
}
inline double addDown(double x, double y) { return -addUp(-x, -y); }

/// Rounds `nearest + error` to the neighbouring double whose last bit is 1,
/// unless it is exact. A narrower format rounds that as it would the real sum.
inline double roundToOdd(double nearest, double error) {
  if (error == 0 || !std::isfinite(nearest) || std::bit_cast<Bits>(nearest) & 1)
    return nearest;
  return error > 0 ? stepUp(nearest) : stepDown(nearest);
}

struct Format {
  /// Significant bits, the leading one included.
  int precision;
  /// Of the least normal number.
  int leastExponent;
  double largest;

  static const Format &of(DType dtype);

  double leastNormal() const { return powerOfTwo(leastExponent); }
  double leastSubnormal() const { return ulp(0); }
  /// The largest relative error of rounding a normal number to nearest.
  double roundoff() const { return powerOfTwo(-precision); }
  /// The distance from a finite value's magnitude to the next one up.
  double ulp(double value) const {
    return powerOfTwo(std::max(exponentOf(value), leastExponent) + 1 -
                      precision);
  }

  /// To nearest, ties to even. Overflow gives an infinity in every format.
  double round(double value) const {
    if (precision == 53)
      return value;
    // A sum with this power of two has no bits below the format's last.
    int exponent = std::clamp(exponentOf(value), leastExponent, 512);
    double anchor = powerOfTwo(exponent + 53 - precision);
    double magnitude = (std::abs(value) + anchor) - anchor;
    return std::copysign(magnitude > largest ? INFINITY : magnitude, value);
  }
  double round(double value, RoundingMode mode) const;

  /// As `Enclosure::between`, for ends that the format holds.
  Enclosure between(double first, double last) const {
    if ((first > 0 && last <= largest) || (last < 0 && first >= -largest))
      return {first, last};
    return betweenAny(first, last);
  }

  /// What the members of `set` round to.
  Enclosure round(const Enclosure &set) const {
    if (!set.hasInterval())
      return set;
    Enclosure rounded = between(round(set.low), round(set.high));
    rounded.flags |= set.flags;
    return rounded;
  }
  Enclosure round(const Enclosure &set, RoundingMode mode) const;

private:
  Enclosure betweenAny(double first, double last) const;
};

/// By dtype. The rows of integers are empty.
inline constexpr auto formatTable = [] {
  std::array<Format, program::dtypeTable.size()> table{};
  for (const program::DTypeInfo &row : program::dtypeTable) {
    if (!isFloat(row.dtype))
      continue;
    // Without infinities, the top exponent holds numbers too, and a last NaN.
    int top = row.bias() + !row.hasInfinity;
    double gap = powerOfTwo(-row.fractionBits() + !row.hasInfinity);
    table[size_t(row.dtype)] = {row.fractionBits() + 1, 1 - row.bias(),
                                (2 - gap) * powerOfTwo(top)};
  }
  return table;
}();

inline const Format &Format::of(DType dtype) {
  assert(isFloat(dtype));
  return formatTable[size_t(dtype)];
}

inline constexpr Format doubleFormat = {53, -1022, 0x1.fffffffffffffp1023};
inline constexpr Format singleFormat = {24, -126, 0x1.fffffep127};
inline constexpr Format tf32Format = {11, -126, 0x1.ffcp127};

/// The zeros that the members of `set` below `threshold` in magnitude become if
/// they are flushed.
inline Enclosure flushedZeros(const Enclosure &set, double threshold) {
  bool plus = set.high > 0 && set.low < threshold;
  bool minus = set.low < 0 && set.high > -threshold;
  return Enclosure::only((plus ? Enclosure::PlusZero : 0) |
                         (minus ? Enclosure::MinusZero : 0));
}

} // namespace tilefuzz::oracle
