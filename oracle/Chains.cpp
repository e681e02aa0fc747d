// Products and linear recurrences of floats, under any brackets.
//
// Both are sums of products in which each term is rounded a known number of
// times, so each term errs by a known fraction of itself. A step that
// underflows errs by a subnormal instead, which later factors may scale up.

#include "oracle/FloatArithmetic.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

#include <cfloat>

namespace tilefuzz::oracle {

using enum Enclosure::Flag;

namespace {

/// The finite part of a lane, or of a real result.
struct Term {
  double low = 0, high = 0;
  /// The sum of the magnitudes of its products.
  double total = 0;
  /// Each of those is a multiple of 2 to this power.
  int quantum = anyQuantum;

  static Term of(const Enclosure &set) {
    if (!set.hasInterval())
      return {};
    return {set.least(), set.greatest(), set.magnitude(), quantumOf(set)};
  }

  Term operator+(const Term &other) const {
    return {low + other.low, high + other.high, total + other.total,
            std::min(quantum, other.quantum)};
  }
  Term operator*(const Term &other) const {
    if (isZero() || other.isZero())
      return {};
    auto [least, greatest] = std::minmax({low * other.low, low * other.high,
                                          high * other.low, high * other.high});
    return {least, greatest, total * other.total,
            std::clamp(quantum + other.quantum, noQuantum, anyQuantum - 1)};
  }

  bool isZero() const { return quantum == anyQuantum; }
  /// Whether `format` has the digits for every sum of some of its products.
  bool fits(const Format &format) const {
    return quantum > format.leastExponent - format.precision &&
           total < powerOfTwo(std::min(quantum + format.precision, 1023));
  }
};

/// What all the partial results of a chain have in common.
struct Chain {
  Term real;
  /// No partial result is larger, before rounding.
  double peak = 0;
  /// The most that an error in one step is multiplied by later.
  double gain = 1;
  /// The most times that a term is rounded.
  int64_t roundings = 0;
  bool isExact = true;
  /// The flags of all lanes, and what some lane is certain to be.
  uint8_t flags = 0;
  bool isNonFinite = false, isNaN = false;

  void meet(const Enclosure &set) {
    flags |= set.flags;
    isNonFinite |= !set.mayBeFinite();
    isNaN |= set == Enclosure::only(NaN);
  }
  Enclosure close(const Format &format) const;
};

/// A product in any order: any subset of its factors may be a partial result.
struct Product : Chain {
  /// A product of the factors that are not zero, with the digits of them all
  /// and the quantum of those below 1.
  Term digits = {1, 1, 1, 0};

  Product times(const Enclosure &set, bool isFirst, const Format &format) const;
};

/// A recurrence in its order: any run of its steps may be a partial result.
struct Recurrence : Chain {
  /// The largest product of a run of rates that ends here, and of any run.
  double lastRates = 1, anyRates = 1;
  /// As in Product, since the last rate that is zero.
  Term digits = {1, 1, 1, 0};

  Recurrence then(const Enclosure &rate, const Enclosure &input,
                  const Format &format) const;
};

} // namespace

Enclosure Chain::close(const Format &format) const {
  if (flags & Undefined)
    return Enclosure::undefined();
  if (isNonFinite)
    return Enclosure::only(isNaN ? NaN : NonFinite);
  // Rounding the bounds accounts for the last step. `real` was rounded too.
  double rate =
      double(std::max<int64_t>(roundings - 1, 0)) * format.roundoff() +
      double(roundings + 1) * doubleFormat.roundoff();
  double growth = isExact || roundings == 0 ? 0 : growthOf(rate);
  double error = 0;
  if (growth > 0 && !real.isZero()) {
    double underflows =
        double(roundings - (format.precision < 53)) * 2 * (1 + growth) * gain;
    error = growth * real.total + underflows * format.leastSubnormal();
  }
  double first = format.round(addDown(real.low, -error)),
         last = format.round(addUp(real.high, error));
  bool isBounded = peak < DBL_MAX && error < DBL_MAX;
  Enclosure result =
      isBounded
          ? format.between(first == 0 ? -0.0 : first, last == 0 ? 0.0 : last)
          : format.between(-format.largest, format.largest);
  if (flags & NonFinite || !isBounded || peak * (1 + growth) > format.largest)
    result.flags |= NonFinite;
  return result;
}

/// `digits` times the odd part of `factor`, and its power of two if below 1.
static Term withDigitsOf(const Term &factor, const Term &digits) {
  double scale = factor.quantum > 0 ? powerOfTwo(-factor.quantum) : 1;
  return digits * Term{0, 0, factor.total * scale, std::min(factor.quantum, 0)};
}

Product Product::times(const Enclosure &set, bool isFirst,
                       const Format &format) const {
  Product next = *this;
  Term factor = Term::of(set);
  next.meet(set);
  next.real = isFirst ? factor : real * factor;
  next.peak = next.gain = gain * std::max(factor.total, 1.0);
  next.roundings += !isFirst;
  if (!factor.isZero())
    next.digits = withDigitsOf(factor, digits);
  next.isExact = next.digits.fits(format);
  return next;
}

Recurrence Recurrence::then(const Enclosure &rate, const Enclosure &input,
                            const Format &format) const {
  Recurrence next = *this;
  Term factor = Term::of(rate);
  next.meet(rate);
  next.meet(input);
  next.real = real * factor + Term::of(input);
  next.roundings += 2;
  next.lastRates = std::max(lastRates, 1.0) * factor.total;
  next.anyRates = std::max(anyRates, next.lastRates);
  next.peak = std::max({peak, next.real.total, next.anyRates});
  // The error of a product of rates meets a state on one side, and more rates
  // on the other. If those are huge, two such errors are not negligible
  // together.
  bool isTame =
      double(next.roundings) * format.leastSubnormal() * next.anyRates < 0.5;
  next.gain = isTame ? next.anyRates * next.peak : INFINITY;
  next.digits =
      factor.isZero() ? Recurrence().digits : withDigitsOf(factor, digits);
  next.isExact &=
      real.fits(format) && next.real.fits(format) && next.digits.fits(format);
  return next;
}

template <typename State>
static Tile tileOfChains(const Tile &x, const Lines &lines,
                         const Lanes<State> &chains, const Contract &contract) {
  const Format &format = Format::of(x.type.dtype);
  Tile result{x.type.withShape(lines.resultShape),
              mapLanes([&](const Chain &chain) { return chain.close(format); },
                       chains)};
  // The last step may be a multiply, which a later add can fuse with.
  if (contract.fusesMultiplyAdd)
    result.unrounded = mapLanes(
        [&](const Chain &chain, const Enclosure &rounded) {
          return chain.isExact && !rounded.may(Infinities)
                     ? rounded
                     : beforeRounding(rounded, format);
        },
        chains, result.floats);
  return result;
}

Tile multiplyAlong(const Tile &x, const Lines &lines,
                   const Contract &contract) {
  const Format &format = Format::of(x.type.dtype);
  // Times 1, a factor that is a product may come out unrounded.
  const Lanes<Enclosure> &factors = addends(x);
  auto start = [&](int64_t lane) {
    return Product().times(factors[lane], true, format);
  };
  auto extend = [&](const Product &product, int64_t lane) {
    return product.times(factors[lane], false, format);
  };
  return tileOfChains(x, lines, lines.fold(start, extend), contract);
}

Tile recurAlong(const Tile &inputs, const Tile &rates, const Lines &lines,
                const Contract &contract) {
  const Format &format = Format::of(inputs.type.dtype);
  auto start = [&](int64_t lane) {
    Recurrence first;
    first.meet(addends(inputs)[lane]);
    first.real = Term::of(addends(inputs)[lane]);
    first.peak = first.real.total;
    first.isExact = first.real.fits(format);
    return first;
  };
  auto extend = [&](const Recurrence &state, int64_t lane) {
    return state.then(addends(rates)[lane], addends(inputs)[lane], format);
  };
  return tileOfChains(inputs, lines, lines.fold(start, extend), contract);
}

} // namespace tilefuzz::oracle
