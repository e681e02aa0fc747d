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
int quantumOf(const Enclosure &set);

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
  OpenSum negated() const;
  OpenSum &operator+=(const OpenSum &other);

  /// Every result that the sum may have if it gains no more terms.
  Enclosure close() const;
};

/// Whether the adds of `tile`'s own dtype may be regrouped with its sums.
inline bool isOpen(const Tile &tile) {
  return tile.sums && tile.sums[0].dtype == tile.type.dtype;
}

/// The tile that holds these sums.
Tile tileOfSums(program::Type type, const Lanes<OpenSum> &sums,
                const Contract &contract);

} // namespace tilefuzz::oracle
