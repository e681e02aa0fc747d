// The set of values that one element may hold.
//
// A correct compiler has freedom: it may sum in any order, fuse a multiply
// with an add, or approximate exp. So the oracle computes with sets. Each op
// maps its operands' sets to a set that holds every result it may give.
//
// A set of floats is an interval of finite non-zero numbers, plus one flag each
// for the five values that an interval describes badly:
//
//   the element is         interval         flags
//   exactly 1.5            [1.5, 1.5]
//   a sum of 1 and -1      empty            +0, -0
//   about e                [2.71, 2.72]
//   0 or -inf              empty            +0, -inf
//   a sum near overflow    [3e38, 3.4e38]   +inf
//
// A plain interval would make "0 or -inf", which masked attention is full of,
// into every negative number, and could not say which zero 1 / x sees. A value
// with a tolerance would lose what most elements are: known to the bit.
//
// The ends are doubles, which hold every float dtype exactly. Rounding is
// monotonic, so an op that rounds correctly is applied to the ends as the
// target would apply it, and an exact operand gives an exact result. Any other
// arithmetic on the ends rounds outward.

#pragma once

#include "program/Element.h"

#include <algorithm>
#include <cmath>

namespace tilefuzz::oracle {

using program::Bits;
using program::DType;

/// Holds every value of every integer dtype.
using Wide = __int128_t;

struct Enclosure {
  enum Flag : uint8_t {
    NaN = 1,
    PlusInfinity = 2,
    MinusInfinity = 4,
    PlusZero = 8,
    MinusZero = 16,
    /// The lane was masked off with no `other`, broke a rule such as that on
    /// division by zero, or was computed from such a lane.
    Undefined = 32,
    Infinities = PlusInfinity | MinusInfinity,
    Zeros = PlusZero | MinusZero,
    NonFinite = NaN | Infinities,
  };

  /// Holds the non-zero numbers from `low` to `high`, or none if `low > high`.
  /// Neither end is zero.
  double low = INFINITY;
  double high = -INFINITY;
  uint8_t flags = 0;

  static Enclosure only(unsigned flags) {
    return {.flags = static_cast<uint8_t>(flags)};
  }
  static Enclosure undefined() { return only(Undefined); }
  static Enclosure exactly(double value) {
    if (value == 0)
      return only(std::signbit(value) ? MinusZero : PlusZero);
    if (std::isfinite(value))
      return {value, value};
    if (std::isnan(value))
      return only(NaN);
    return only(value < 0 ? MinusInfinity : PlusInfinity);
  }
  /// Every `dtype` from `first` to `last`, where -0 comes before +0 and the
  /// infinities are the ends of the line.
  static Enclosure between(double first, double last, DType dtype);
  /// Every value of `dtype`.
  static Enclosure all(DType dtype);

  bool may(unsigned anyOf) const { return flags & anyOf; }
  bool hasInterval() const { return low <= high; }
  bool mayBeFinite() const { return hasInterval() || may(Zeros); }
  bool isUndefined() const { return may(Undefined); }
  /// Whether it holds one value. All NaNs count as one, but the zeros as two.
  bool isExact() const {
    if (hasInterval())
      return low == high && !flags;
    return !isUndefined() && (flags & (flags - 1)) == 0;
  }
  /// Whether its finite values are a zero, and whether those that are not zero
  /// are 1 or -1 alone. A compiler may know the lane as such a constant.
  bool isZero() const { return !hasInterval() && may(Zeros); }
  bool isUnit() const { return low == high && std::abs(low) == 1; }
  bool contains(double value) const;

  /// The ends of the finite values, zeros included. Needs `mayBeFinite`.
  double least() const { return may(Zeros) ? std::min(low, 0.0) : low; }
  double greatest() const { return may(Zeros) ? std::max(high, 0.0) : high; }
  /// The ends with the infinities. Needs a member that is no NaN.
  double infimum() const { return may(MinusInfinity) ? -INFINITY : least(); }
  double supremum() const { return may(PlusInfinity) ? INFINITY : greatest(); }
  /// The largest finite magnitude, or 0 if there is none.
  double magnitude() const { return std::max({-low, high, 0.0}); }
  /// A member that is a `dtype`, from the middle if there is an interval.
  double representative(DType dtype) const;

  bool operator==(const Enclosure &) const = default;
};

/// The smallest enclosure that holds both.
inline Enclosure operator|(const Enclosure &x, const Enclosure &y) {
  return {std::min(x.low, y.low), std::max(x.high, y.high),
          static_cast<uint8_t>(x.flags | y.flags)};
}

/// The integers from `low` to `high`. An i1 is 0 or 1, and a u64 is held as the
/// i64 with the same bits. An empty range stands for an undefined lane.
struct Range {
  int64_t low = 0;
  int64_t high = 0;

  static Range exactly(int64_t value) { return {value, value}; }
  static Range undefined() { return {1, 0}; }
  /// Every value of `dtype`.
  static Range all(DType dtype);

  bool isUndefined() const { return low > high; }
  bool isExact() const { return low == high; }
  bool contains(int64_t value) const { return low <= value && value <= high; }
  int64_t representative() const;
  /// The ends of the values that it stands for in `dtype`.
  Wide least(DType dtype) const {
    return dtype != DType::U64 ? low : wrapsAround() ? 0 : Wide(uint64_t(low));
  }
  Wide greatest(DType dtype) const {
    return dtype != DType::U64 ? Wide(high)
                               : uint64_t(wrapsAround() ? -1 : high);
  }
  /// Whether, as u64s, it runs past the greatest and on from 0.
  bool wrapsAround() const { return low < 0 && high >= 0; }

  bool operator==(const Range &) const = default;
};

inline Range operator|(const Range &x, const Range &y) {
  if (x.isUndefined() || y.isUndefined())
    return Range::undefined();
  return {std::min(x.low, y.low), std::max(x.high, y.high)};
}

/// For messages, as in `1.5`, `[2.71, 2.72]` or `0 or -inf`.
std::string toString(const Enclosure &set, DType dtype);
std::string toString(const Range &range, DType dtype);

} // namespace tilefuzz::oracle
