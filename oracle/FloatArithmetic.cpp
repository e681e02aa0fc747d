// Applies each operation to the corners of the pieces on which it is monotonic.
//
// A double has more than twice the precision of every narrower format, so a
// sum, product or quotient that is rounded to a double first is still rounded
// correctly.

#include "oracle/FloatArithmetic.h"

#include "oracle/IntegerArithmetic.h"

#include <cfloat>

namespace tilefuzz::oracle {

using program::OpKind;
using enum Enclosure::Flag;

llvm::SmallVector<Piece, 6> piecesOf(const Enclosure &set) {
  llvm::SmallVector<Piece, 6> pieces;
  if (set.low < 0)
    pieces.push_back({set.low, std::min(set.high, -DBL_TRUE_MIN)});
  if (set.high > 0)
    pieces.push_back({std::max(set.low, DBL_TRUE_MIN), set.high});
  if (set.may(PlusZero))
    pieces.push_back({0.0, 0.0});
  if (set.may(MinusZero))
    pieces.push_back({-0.0, -0.0});
  if (set.may(PlusInfinity))
    pieces.push_back({INFINITY, INFINITY});
  if (set.may(MinusInfinity))
    pieces.push_back({-INFINITY, -INFINITY});
  return pieces;
}

/// Within one pair of pieces, all the zeros that arise have one sign.
template <typename Operation>
static Enclosure atCorners(Piece x, Piece y, const Format &format,
                           Operation operation) {
  std::array corners = {operation(x.first, y.first), operation(x.first, y.last),
                        operation(x.last, y.first), operation(x.last, y.last)};
  double first = INFINITY, last = -INFINITY;
  Enclosure result;
  for (double corner : corners) {
    if (std::isnan(corner))
      result.flags = NaN;
    first = std::min(first, corner);
    last = std::max(last, corner);
  }
  if (first > last)
    return result;
  return result | format.between(format.round(first), format.round(last));
}

static bool isOneSignedInterval(const Enclosure &set) {
  return !set.flags && (set.low > 0 || set.high < 0);
}

/// The one member of a set, if it is finite.
static std::optional<double> soleValue(const Enclosure &set) {
  if (set.hasInterval())
    return set.isExact() ? std::optional(set.low) : std::nullopt;
  if (set.flags == PlusZero || set.flags == MinusZero)
    return set.flags == PlusZero ? 0.0 : -0.0;
  return std::nullopt;
}

template <typename Operation>
static Enclosure piecewise(const Enclosure &x, const Enclosure &y,
                           const Format &format, Operation operation) {
  if (isOneSignedInterval(x) && isOneSignedInterval(y)) {
    if (x.low == x.high && y.low == y.high)
      return Enclosure::exactly(format.round(operation(x.low, y.low)));
    return atCorners({x.low, x.high}, {y.low, y.high}, format, operation);
  }
  if (x.isUndefined() || y.isUndefined())
    return Enclosure::undefined();
  if (std::optional<double> left = soleValue(x), right = soleValue(y);
      left && right)
    return Enclosure::exactly(format.round(operation(*left, *right)));
  Enclosure result = Enclosure::only((x.flags | y.flags) & NaN);
  auto rightPieces = piecesOf(y);
  for (Piece left : piecesOf(x))
    for (Piece right : rightPieces)
      result = result | atCorners(left, right, format, operation);
  return result;
}

Enclosure negate(const Enclosure &x) {
  constexpr unsigned plus = PlusInfinity | PlusZero;
  constexpr unsigned minus = MinusInfinity | MinusZero;
  static_assert(plus << 1 == minus);
  unsigned flags = (x.flags & plus) << 1 | (x.flags & minus) >> 1 |
                   (x.flags & ~(plus | minus));
  return {-x.high, -x.low, static_cast<uint8_t>(flags)};
}

Enclosure absolute(const Enclosure &x, const Format &format) {
  auto withoutNegatives = [&](const Enclosure &set) {
    Enclosure rest = Enclosure::only(set.flags & ~(MinusInfinity | MinusZero));
    return set.high > 0 ? Enclosure{std::max(set.low, format.leastSubnormal()),
                                    set.high, rest.flags}
                        : rest;
  };
  return withoutNegatives(x) | withoutNegatives(negate(x));
}

Enclosure add(const Enclosure &x, const Enclosure &y, const Format &format) {
  return piecewise(x, y, format, std::plus());
}

Enclosure multiply(const Enclosure &x, const Enclosure &y,
                   const Format &format) {
  return piecewise(x, y, format, std::multiplies());
}

Enclosure divide(const Enclosure &x, const Enclosure &y, const Format &format) {
  return piecewise(x, y, format, std::divides());
}

static bool mayBeNumber(const Enclosure &set) {
  return set.hasInterval() || set.may(Zeros | Infinities);
}

/// The numbers in `set` that `minimum` may choose over a member of `other`.
static Enclosure chosenOver(const Enclosure &set, const Enclosure &other,
                            const Format &format) {
  double bound = other.may(NaN) ? INFINITY : other.supremum();
  Enclosure chosen =
      Enclosure::only(set.flags & (MinusInfinity | (bound >= 0 ? Zeros : 0) |
                                   (bound == INFINITY ? PlusInfinity : 0)));
  double high =
      std::min(set.high, bound == 0 ? -format.leastSubnormal() : bound);
  return set.low <= high ? Enclosure{set.low, high, chosen.flags} : chosen;
}

static Enclosure minimum(const Enclosure &x, const Enclosure &y,
                         const Format &format) {
  if (!x.flags && !y.flags)
    return {std::min(x.low, y.low), std::min(x.high, y.high)};
  if (x.isUndefined() || y.isUndefined())
    return Enclosure::undefined();
  return chosenOver(x, y, format) | chosenOver(y, x, format) |
         Enclosure::only(x.flags & y.flags & NaN);
}

Enclosure extreme(program::OpKind kind, const Enclosure &x, const Enclosure &y,
                  const Format &format, bool propagatesNaN) {
  if (kind == program::OpKind::Max)
    return negate(extreme(program::OpKind::Min, negate(x), negate(y), format,
                          propagatesNaN));
  if (!propagatesNaN || !((x.flags | y.flags) & NaN) || x.isUndefined() ||
      y.isUndefined())
    return minimum(x, y, format);
  Enclosure left = x, right = y;
  left.flags &= ~NaN;
  right.flags &= ~NaN;
  if (left == Enclosure() || right == Enclosure())
    return Enclosure::only(NaN);
  return minimum(left, right, format) | Enclosure::only(NaN);
}

Range compare(OpKind kind, const Enclosure &x, const Enclosure &y) {
  if (x.isUndefined() || y.isUndefined())
    return Range::undefined();
  bool ordered = mayBeNumber(x) && mayBeNumber(y);
  return compareOutcomes(
      kind,
      {.less = ordered && x.infimum() < y.supremum(),
       .equal = (x.may(Zeros) && y.may(Zeros)) || x.may(y.flags & Infinities) ||
                std::max(x.low, y.low) <= std::min(x.high, y.high),
       .greater = ordered && x.supremum() > y.infimum(),
       .unordered = x.may(NaN) || y.may(NaN)});
}

Enclosure beforeRounding(const Enclosure &set, const Format &format) {
  // Half an ulp of a double is no double, so a whole one stands in for it.
  double share = format.precision == 53 ? 1 : 0.5;
  auto above = [&](const Enclosure &x) {
    Enclosure beyond;
    if (x.hasInterval())
      beyond =
          doubleFormat.between(x.high, x.high + share * format.ulp(x.high));
    if (x.may(PlusZero))
      beyond = beyond | Enclosure{DBL_TRUE_MIN, share * format.ulp(0)};
    if (x.may(PlusInfinity) || beyond.may(PlusInfinity))
      beyond = beyond | Enclosure{format.largest, INFINITY};
    // A zero stays, as the end of the reals that lie below every double.
    beyond.flags &= Zeros;
    return beyond;
  };
  return set | above(set) | negate(above(negate(set)));
}

Enclosure unroundedProduct(const Enclosure &x, const Enclosure &y,
                           const Format &format) {
  Enclosure product = multiply(x, y, doubleFormat);
  if (format.precision < 53)
    return product | format.round(product);
  if (!x.hasInterval() || !y.hasInterval())
    return product;
  // Above this the error of a product does not underflow, so fma finds it.
  constexpr double leastChecked = 0x1p-960;
  if (!x.isExact() || !y.isExact() || product.magnitude() < leastChecked)
    return beforeRounding(product, format);
  double error = std::fma(x.low, y.low, -product.low);
  return {error < 0 ? stepDown(product.low) : product.low,
          error > 0 ? stepUp(product.low) : product.low};
}

Enclosure fusedAdd(const Enclosure &x, const Enclosure &y,
                   const Format &format) {
  if (format.precision == 53) {
    // Doubles never add up to a negative number too small to hold. Reals do.
    Enclosure sum = add(x, y, format);
    if (sum.may(PlusZero) && sum.low < 0)
      sum.flags |= MinusZero;
    return sum;
  }
  auto oddSum = [](double left, double right) {
    return roundToOdd(left + right, additionError(left, right));
  };
  Enclosure sum = piecewise(x, y, format, oddSum);
  if (format.precision >= singleFormat.precision)
    return sum;
  // A target with no narrow fused add does it in f32, and so rounds twice.
  return sum | format.round(piecewise(x, y, singleFormat, oddSum));
}

Enclosure multiplyAdd(const Enclosure &x, const Enclosure &y,
                      const Enclosure &z, const Format &format) {
  if (format.precision < 53)
    return fusedAdd(multiply(x, y, doubleFormat), z, format);
  if (!x.isExact() || !y.isExact() || !z.isExact())
    return fusedAdd(unroundedProduct(x, y, format), z, format);
  return Enclosure::exactly(std::fma(x.representative(DType::F64),
                                     y.representative(DType::F64),
                                     z.representative(DType::F64)));
}

} // namespace tilefuzz::oracle
