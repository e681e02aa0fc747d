// Gathers the terms of a sum, and bounds its result.

#include "oracle/OpenSum.h"

#include "oracle/FloatArithmetic.h"
#include "oracle/Ops.h"
#include "oracle/Series.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

/// Covers the roundings in computing the totals and the error themselves, and a
/// step that rounds to a wider type before it rounds to its own.
static constexpr double slack = 1 + 0x1p-8;

OpenSum OpenSum::valueAt(const Tile &tile, int64_t lane) {
  const Enclosure &term = addends(tile)[lane];
  OpenSum sum = of(term, tile.type.dtype);
  // A narrow fused add may round to f32 on the way.
  if (sum.terms > 0 && bitWidth(sum.dtype) < 32 && term != tile.floats[lane])
    sum.rate = singleFormat.roundoff();
  return sum;
}

OpenSum OpenSum::negated() const {
  OpenSum sum = *this;
  sum.low = -high;
  sum.high = -low;
  std::swap(sum.positive, sum.negative);
  auto exchange = [&](unsigned plus, unsigned minus) {
    if (bool(traits & plus) != bool(traits & minus))
      sum.traits ^= plus | minus;
  };
  exchange(MayBePlusInfinity, MayBeMinusInfinity);
  exchange(RulesOutPlusInfinity, RulesOutMinusInfinity);
  return sum;
}

double growthOf(double rate) {
  if (rate <= 1)
    return rate * (1 + 0.75 * rate) * slack;
  return rate < 700 ? boundExp(rate * slack).high : INFINITY;
}

bool OpenSum::isNeverRounded() const {
  const Format &format = Format::of(dtype);
  int bits = std::min<int>(precision, format.precision);
  if (quantum <= format.leastExponent - bits)
    return false;
  // The totals are exact unless they come close to filling a double.
  return peak() * (1 + 0x1p-50) < powerOfTwo(std::min(quantum + bits, 1023));
}

/// The error of all steps but the last, for partial sums up to `total`. A step
/// among subnormals errs as it would at the least normal number.
static double errorAt(double total, double growth, const Format &format) {
  if (growth == 0 || total == 0)
    return 0;
  double error = growth * (total + format.leastNormal());
  return error < doubleFormat.leastNormal() ? stepUp(error) : error;
}

/// The results of a sum in which no term and no partial sum is infinite.
static Enclosure finiteResults(const OpenSum &sum, double error,
                               const Format &format) {
  double first = addDown(sum.low, -error), last = addUp(sum.high, error);
  if (sum.negative == 0)
    first = std::max(0.0, first);
  if (sum.positive == 0)
    last = std::min(0.0, last);
  first = format.round(first);
  last = format.round(last);
  return format.between(first == 0 ? -0.0 : first, last == 0 ? 0.0 : last);
}

Enclosure OpenSum::close() const {
  if (traits & IsUndefined)
    return Enclosure::undefined();
  const Format &format = Format::of(dtype);
  // Rounding the bounds accounts for the last step.
  double earlierRate = rate - format.roundoff();
  bool isReal = earlierRate <= 0 || isNeverRounded();
  // Most sums are of exact terms, and far from overflow.
  if (double rounded = format.round(low);
      isReal && !(traits & ~Truncates) && low == high && rounded != 0 &&
      (low > 0 ? positive : negative) != 0 && peak() <= format.largest)
    return Enclosure::exactly(rounded);
  double growth = isReal ? 0 : growthOf(earlierRate);
  auto overflows = [&](double total) {
    return total + errorAt(total, growth, format) > format.largest;
  };
  bool overflowsUp = overflows(positive), overflowsDown = overflows(negative);

  Enclosure result;
  if (!(traits & RulesOutFinite)) {
    bool maySaturate = traits & Truncates && (overflowsUp || overflowsDown);
    result = maySaturate ? format.between(-format.largest, format.largest)
                         : finiteResults(*this, errorAt(peak(), growth, format),
                                         format);
  }
  bool plus = overflowsUp || traits & MayBePlusInfinity;
  bool minus = overflowsDown || traits & MayBeMinusInfinity;
  if (plus && !(traits & RulesOutPlusInfinity))
    result.flags |= Enclosure::PlusInfinity;
  if (minus && !(traits & RulesOutMinusInfinity))
    result.flags |= Enclosure::MinusInfinity;
  if ((plus && minus) || traits & MayBeNaN)
    result.flags |= Enclosure::NaN;
  return result;
}

Tile tileOfSums(program::Type type, const Lanes<OpenSum> &sums,
                const Contract &contract) {
  Tile result{std::move(type)};
  result.floats =
      mapLanes([](const OpenSum &sum) { return sum.close(); }, sums);
  if (contract.regroupsSums)
    result.sums = sums;
  // A compiler that drops the zero terms may be left with a lone product.
  auto isLone = [&](const OpenSum &sum) { return sum.terms == 1; };
  if (contract.fusesMultiplyAdd && llvm::any_of(sums, isLone))
    result.unrounded = mapLanes(
        [&](const OpenSum &sum, const Enclosure &rounded) {
          if (!isLone(sum) || rounded.isUndefined() ||
              sum.traits & OpenSum::RulesOutFinite)
            return rounded;
          Enclosure real = doubleFormat.between(sum.low, sum.high);
          return rounded | (real.may(Enclosure::Infinities)
                                ? beforeRounding(real, doubleFormat)
                                : real);
        },
        sums, result.floats);
  return result;
}

} // namespace tilefuzz::oracle
