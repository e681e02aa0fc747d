// A sum whose order the target chooses, and which may still gain terms.
//
// Whatever the order, no partial sum is larger in magnitude than the `peak`:
// the total of the positive terms or that of the negative ones. Two rules
// follow.
//
// If every term is a multiple of 2^q and the peak is below 2^(q+p), every
// partial sum fits in p bits, so nothing is ever rounded and the sum is exact.
//
// Otherwise each step errs by at most some fraction of a partial sum. These
// fractions add up to the `rate`, and the errors, each on top of the earlier
// ones, to at most (e^rate - 1) * peak.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Format.h"
#include "oracle/Tile.h"

namespace tilefuzz::oracle {

/// Stand-ins for the exponent q of a zero, and of a term that is not exact.
inline constexpr int anyQuantum = 5000;
inline constexpr int noQuantum = -20000;

/// The largest q such that every finite member is a multiple of 2^q.
inline int quantumOf(const Enclosure &set) {
  if (!set.hasInterval())
    return anyQuantum;
  if (set.low != set.high)
    return noQuantum;
  Bits significand = std::bit_cast<Bits>(set.low) | Bits(1) << 52;
  return std::max(exponentOf(set.low), -1022) - 52 +
         std::countr_zero(significand);
}

/// At least e^rate - 1.
double growthOf(double rate);

struct OpenSum {
  /// What some term may be, or cannot be. Those of several terms are or'ed.
  enum Trait : uint8_t {
    MayBeNaN = Enclosure::NaN,
    MayBePlusInfinity = Enclosure::PlusInfinity,
    MayBeMinusInfinity = Enclosure::MinusInfinity,
    IsUndefined = Enclosure::Undefined,
    RulesOutFinite = 8,
    RulesOutPlusInfinity = 16,
    RulesOutMinusInfinity = 64,
    /// Truncation may turn an overflow into the largest finite number.
    Truncates = 128,
  };

  /// Bounds on the real sum of the finite terms.
  double low = 0, high = 0;
  /// The most that the positive terms, and the negative ones, total in
  /// magnitude.
  double positive = 0, negative = 0;
  double rate = 0;
  /// The q and p of the rule for exact sums.
  int quantum = anyQuantum;
  uint8_t precision = 53;
  uint8_t traits = 0;
  /// How many terms may be finite and not zero, counting no further than 2.
  uint8_t terms = 0;
  /// Of the adds.
  DType dtype = DType::F32;

  static uint8_t traitsOf(const Enclosure &term);
  static OpenSum of(const Enclosure &term, DType dtype);
  /// Lane `lane` of a tile of floats as a term: its own terms if it is an open
  /// sum, else its value, rounded or not.
  static OpenSum termAt(const Tile &tile, int64_t lane);
  /// The same, but always as one term.
  static OpenSum valueAt(const Tile &tile, int64_t lane);

  double peak() const { return std::max(positive, negative); }
  /// By the rule for exact sums.
  bool isNeverRounded() const;
  OpenSum negated() const;
  OpenSum &operator+=(const OpenSum &other);

  /// Every result that the sum may have if it gains no more terms.
  Enclosure close() const;
};

/// Whether the adds of `tile`'s own dtype may be regrouped with its sums.
inline bool isOpen(const Tile &tile) {
  return tile.sums && tile.sums[0].dtype == tile.type.dtype;
}

inline uint8_t OpenSum::traitsOf(const Enclosure &term) {
  unsigned traits = term.flags & (Enclosure::NonFinite | Enclosure::Undefined);
  if (!term.mayBeFinite())
    traits |= RulesOutFinite |
              (traits & MayBePlusInfinity ? 0 : RulesOutPlusInfinity) |
              (traits & MayBeMinusInfinity ? 0 : RulesOutMinusInfinity);
  return traits;
}

inline OpenSum OpenSum::of(const Enclosure &term, DType dtype) {
  OpenSum sum{.traits = traitsOf(term), .dtype = dtype};
  if (!term.hasInterval())
    return sum;
  sum.low = term.least();
  sum.high = term.greatest();
  sum.positive = std::max(sum.high, 0.0);
  sum.negative = std::max(-sum.low, 0.0);
  sum.quantum = quantumOf(term);
  sum.terms = 1;
  return sum;
}

inline OpenSum OpenSum::termAt(const Tile &tile, int64_t lane) {
  return isOpen(tile) ? tile.sums[lane] : valueAt(tile, lane);
}

inline OpenSum &OpenSum::operator+=(const OpenSum &other) {
  assert(dtype == other.dtype);
  rate += other.rate;
  if (terms > 0 && other.terms > 0)
    rate += Format::of(dtype).roundoff();
  low = addDown(low, other.low);
  high = addUp(high, other.high);
  positive += other.positive;
  negative += other.negative;
  terms = std::min(terms + other.terms, 2);
  quantum = std::min(quantum, other.quantum);
  precision = std::min(precision, other.precision);
  traits |= other.traits;
  return *this;
}

/// The tile that holds these sums.
Tile tileOfSums(program::Type type, const Lanes<OpenSum> &sums,
                const Contract &contract);

} // namespace tilefuzz::oracle
