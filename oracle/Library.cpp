// The functions of program/Library.def on enclosures. Each is monotonic on a
// piece of its operands, so its values at the ends bound it there.

#include "oracle/FloatArithmetic.h"
#include "oracle/Functions.h"
#include "oracle/RealFunctions.h"
#include "oracle/Series.h"

#include <cfloat>

namespace tilefuzz::oracle {

using enum Enclosure::Flag;
using program::OpKind;

namespace {

struct Row {
  OpKind kind;
  double (*function)(double);
  /// Outside these it is NaN.
  double from = -INFINITY, to = INFINITY;
};

// clang-format off
constexpr auto rows = std::to_array<Row>({
    {OpKind::Expm1, real::expm1},
    {OpKind::Log1p, real::log1p, -1},
    {OpKind::Log2, real::log2, 0},
    {OpKind::Log10, real::log10, 0},
    {OpKind::Asin, real::asin, -1, 1},
    {OpKind::Acos, real::acos, -1, 1},
    {OpKind::Atan, real::atan},
    {OpKind::Sinh, real::sinh},
    {OpKind::Cosh, real::cosh},
    {OpKind::Tanh, real::tanh},
    {OpKind::Asinh, real::asinh},
    {OpKind::Acosh, real::acosh, 1},
    {OpKind::Atanh, real::atanh, -1, 1},
    {OpKind::Erfc, real::erfc},
    // C defines these exactly.
    {OpKind::Trunc, [](double x) { return std::trunc(x); }},
    {OpKind::Round, [](double x) { return std::round(x); }},
    {OpKind::Rint, [](double x) { return std::rint(x); }},
});
// clang-format on

} // namespace

/// The real values for which a function of RealFunctions.h may give `value`.
static Enclosure around(double value) {
  if (value == 0 || std::isinf(value))
    return Enclosure::exactly(value);
  double size = std::abs(value);
  double error = std::max(size * real::realMargin, DBL_TRUE_MIN);
  Enclosure sizes = doubleFormat.between(size - error, size + error);
  return value < 0 ? negate(sizes) : sizes;
}

/// The sets, which hold no NaN, and all that lies between them.
static Enclosure spanning(std::initializer_list<Enclosure> sets) {
  Enclosure all;
  for (const Enclosure &set : sets)
    all = all | set;
  double first = all.infimum(), last = all.supremum();
  if (!all.mayBeFinite() && first > last)
    return all;
  if (first == 0)
    first = all.may(MinusZero) ? -0.0 : 0.0;
  if (last == 0)
    last = all.may(PlusZero) ? 0.0 : -0.0;
  return first <= last ? all | doubleFormat.between(first, last) : all;
}

static Enclosure tangent(Piece x) {
  if (x.first == 0 || std::isinf(x.first))
    return Enclosure::exactly(x.first == 0 ? x.first : NAN);
  Bounds sine = boundSine(x.first, x.last, 0),
         cosine = boundSine(x.first, x.last, 1);
  if (cosine.low <= 0 && cosine.high >= 0)
    return doubleFormat.between(-DBL_MAX, DBL_MAX);
  return spanning(
      {around(sine.low / cosine.low), around(sine.low / cosine.high),
       around(sine.high / cosine.low), around(sine.high / cosine.high)});
}

Enclosure Function::unary(const Enclosure &operand) const {
  if (operand.isUndefined())
    return operand;
  const Row *row = std::ranges::find(rows, preciseOf(kind), &Row::kind);
  assert(row != rows.end() || kind == OpKind::Tan);
  auto at = [&](double x) {
    double value = row->function(x);
    return isExact ? Enclosure::exactly(value) : around(value);
  };
  Enclosure real = Enclosure::only(operand.flags & NaN);
  for (Piece piece : piecesOf(flushed(operand))) {
    if (kind == OpKind::Tan) {
      real = real | tangent(piece);
      continue;
    }
    if (piece.first < row->from || piece.last > row->to)
      real.flags |= NaN;
    double first = std::max(piece.first, row->from),
           last = std::min(piece.last, row->to);
    if (first <= last)
      real =
          real | (first == last ? at(first) : spanning({at(first), at(last)}));
  }
  return approximate(real, operand.magnitude());
}

/// For a `base` that is not negative.
static Enclosure powerAt(double base, double exponent) {
  // C defines these exactly.
  if (base == 0 || base == 1 || exponent == 0 || std::isinf(base) ||
      std::isinf(exponent))
    return Enclosure::exactly(std::pow(base, exponent));
  Bounds logarithm = boundLog(base);
  auto [low, high] =
      std::minmax({logarithm.low * exponent, logarithm.high * exponent});
  auto within = [](double x) { return std::clamp(x, -800.0, 800.0); };
  return doubleFormat.between(
      boundExp(within(stepDown(low))).low,
      std::max(boundExp(within(stepUp(high))).high, DBL_TRUE_MIN));
}

template <typename At>
static Enclosure atCorners(Piece x, Piece y, At at) {
  if (x.first == x.last && y.first == y.last)
    return at(x.first, y.first);
  return spanning({at(x.first, y.first), at(x.first, y.last),
                   at(x.last, y.first), at(x.last, y.last)});
}

static Enclosure power(Piece x, Piece y) {
  Enclosure size = atCorners(x, y, [](double base, double exponent) {
    return powerAt(std::abs(base), exponent);
  });
  if (!std::signbit(x.first) || std::isinf(y.first))
    return size;
  bool needsWhole = x.first != 0 && std::isfinite(x.first);
  if (y.first != y.last)
    return size | negate(size) | Enclosure::only(needsWhole ? NaN : 0);
  if (needsWhole && y.first != std::trunc(y.first))
    return Enclosure::only(NaN);
  return std::abs(std::fmod(y.first, 2)) == 1 ? negate(size) : size;
}

static Enclosure angle(Piece y, Piece x) {
  return atCorners(y, x, [](double rise, double run) {
    return around(real::atan2(rise, run));
  });
}

/// C defines fmod exactly. It rises with `x` until `x` reaches a multiple of
/// `y`, and is always below both.
static Enclosure leftOver(Piece x, Piece y) {
  if (std::signbit(x.first))
    return negate(leftOver({-x.last, -x.first}, y));
  double first = std::fmod(x.first, y.first), last = std::fmod(x.last, y.last);
  if (std::isnan(first))
    return Enclosure::only(NaN);
  auto [least, most] = std::minmax({std::abs(y.first), std::abs(y.last)});
  bool isOneRun = x.last < least ||
                  (least == most && first <= last && x.last - x.first < least);
  return isOneRun ? doubleFormat.between(first, last)
                  : doubleFormat.between(0, std::min(x.last, most));
}

Enclosure Function::binary(const Enclosure &x, const Enclosure &y) const {
  if (x.isUndefined() || y.isUndefined())
    return Enclosure::undefined();
  auto *onPieces = kind == OpKind::Pow     ? power
                   : kind == OpKind::Atan2 ? angle
                                           : leftOver;
  Enclosure left = flushed(x), right = flushed(y), real;
  for (Piece first : piecesOf(left))
    for (Piece second : piecesOf(right))
      real = real | onPieces(first, second);
  // pow(1, NaN) and pow(NaN, 0) are 1.
  auto meetNaN = [&](const Enclosure &other, bool mayGiveOne) {
    bool givesOne = kind == OpKind::Pow && mayGiveOne;
    if (givesOne)
      real = real | Enclosure::exactly(1);
    if (!givesOne || !other.isExact())
      real.flags |= NaN;
  };
  if (left.may(NaN))
    meetNaN(right, right.may(Zeros));
  if (right.may(NaN))
    meetNaN(left, left.contains(1));
  return approximate(real, x.magnitude());
}

} // namespace tilefuzz::oracle
