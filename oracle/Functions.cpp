// Encloses each function's real result, and widens it by the contract's error.

#include "oracle/Functions.h"

#include "oracle/FloatArithmetic.h"
#include "oracle/Series.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <cfloat>
#include <numbers>

namespace tilefuzz::oracle {

using enum Enclosure::Flag;

static DType workingDType(DType dtype) {
  return dtype == DType::F64 ? DType::F64 : DType::F32;
}

static bool hasExactResult(program::OpKind kind) {
  using enum program::OpKind;
  return llvm::is_contained({Floor, Ceil, Trunc, Round, Rint, Fmod}, kind);
}

Function::Function(program::OpKind kind, DType dtype, const Contract &contract)
    : kind(kind), format(Format::of(dtype)),
      working(Format::of(workingDType(dtype))), isExact(hasExactResult(kind)) {
  auto entry = contract.functions.find(
      fmt::format("{}.{}", name(kind), name(workingDType(dtype))));
  if (entry != contract.functions.end()) {
    error = entry->second;
    isApproximate = true;
  }
}

Enclosure Function::flushed(const Enclosure &x) const {
  return error.flushesSubnormals ? x | flushedZeros(x, working.leastNormal())
                                 : x;
}

Enclosure Function::approximate(const Enclosure &real,
                                double operandMagnitude) const {
  double ulps = error.ulps + error.ulpsPerUnit * operandMagnitude;
  // The extra share covers the rounding of `real` and of these sums. A result
  // that is that many ulps away may lie where ulps are twice as large.
  if (ulps > 0)
    ulps += 0x1p-6;
  double reach = 1 + 2 * ulps * working.roundoff();
  auto above = [&](double end) {
    double farthest = std::min(std::abs(end) * reach, DBL_MAX);
    double moved = end + (ulps * working.ulp(farthest) + error.absolute);
    // An error in ulps never changes the sign.
    return error.absolute == 0 && end < 0 && moved >= 0 ? -0.0 : moved;
  };
  Enclosure ends = real;
  if (error.absolute > 0 && real.mayBeFinite())
    ends = {real.least(), real.greatest()};
  Enclosure result = Enclosure::only(real.flags);
  if (ends.hasInterval())
    result = result | working.between(working.round(-above(-ends.low)),
                                      working.round(above(ends.high)));
  return format.round(flushed(result));
}

Enclosure Function::exponential(const Enclosure &operand, bool isBase2) const {
  Enclosure x = flushed(operand);
  Enclosure result =
      Enclosure::only(x.flags & (NaN | PlusInfinity | Undefined));
  if (x.may(Zeros))
    result = result | Enclosure::exactly(1);
  // Past this the result is hundreds of times too small or too large to hold.
  double limit = (working.precision - working.leastExponent + 8) *
                 (isBase2 ? 1 : std::numbers::ln2);
  if (x.may(MinusInfinity) || x.low < -limit)
    result.flags |= PlusZero;
  if (x.high < -limit)
    return result;
  auto bound = [&](double end) {
    end = std::clamp(end, -limit, limit);
    return isBase2 ? boundExp2(end) : boundExp(end);
  };
  Bounds bounds = bound(x.low);
  if (x.low != x.high)
    bounds.high = bound(x.high).high;
  // An underflow to zero in a double is not exact, so it takes the error too.
  if (isApproximate)
    bounds.high = std::max(bounds.high, DBL_TRUE_MIN);
  return result | approximate(doubleFormat.between(bounds.low, bounds.high),
                              std::min(x.magnitude(), limit));
}

Enclosure Function::exp(const Enclosure &x) const {
  return exponential(x, false);
}

Enclosure Function::exp2(const Enclosure &x) const {
  return exponential(x, true);
}

/// The flags that log and sqrt both give: NaN below zero, and inf for inf.
static Enclosure outsidePositives(const Enclosure &x) {
  bool mayBeNegative = x.low < 0 || x.may(MinusInfinity);
  return Enclosure::only((x.flags & (NaN | PlusInfinity | Undefined)) |
                         (mayBeNegative ? NaN : 0));
}

Enclosure Function::log(const Enclosure &operand) const {
  Enclosure x = flushed(operand);
  Enclosure result = outsidePositives(x);
  if (x.may(Zeros))
    result.flags |= MinusInfinity;
  if (x.high < 0)
    return result;
  Bounds bounds = boundLog(std::max(x.low, format.leastSubnormal()));
  if (x.low != x.high)
    bounds.high = boundLog(x.high).high;
  return result | approximate(doubleFormat.between(bounds.low, bounds.high),
                              x.magnitude());
}

Enclosure Function::sqrt(const Enclosure &operand) const {
  Enclosure x = flushed(operand);
  Enclosure result = outsidePositives(x) | Enclosure::only(x.flags & Zeros);
  if (x.high < 0)
    return result;
  double low = std::max(x.low, format.leastSubnormal());
  return result |
         approximate({std::sqrt(low), std::sqrt(x.high)}, x.magnitude());
}

Enclosure Function::rsqrt(const Enclosure &operand) const {
  Enclosure x = flushed(operand);
  Enclosure result = Enclosure::only(outsidePositives(x).flags & ~PlusInfinity);
  for (double special : {0.0, -0.0, double(INFINITY)})
    if (x.contains(special))
      result = result | Enclosure::exactly(1 / special);
  if (x.high < 0)
    return result;
  // Covers the three roundings here.
  constexpr double margin = 0x1p-51;
  double low = std::max(x.low, format.leastSubnormal());
  return result | approximate({(1 - margin) / std::sqrt(x.high),
                               (1 + margin) / std::sqrt(low)},
                              x.magnitude());
}

Enclosure Function::sinusoid(const Enclosure &operand, bool isCosine) const {
  Enclosure x = flushed(operand);
  Enclosure result =
      Enclosure::only((x.flags & Undefined) | (x.may(NonFinite) ? NaN : 0));
  if (x.may(Zeros))
    result = result | (isCosine ? Enclosure::exactly(1)
                                : Enclosure::only(x.flags & Zeros));
  if (!x.hasInterval())
    return result;
  Bounds bounds = boundSine(x.low, x.high, isCosine);
  return result | approximate(doubleFormat.between(bounds.low, bounds.high),
                              x.magnitude());
}

Enclosure Function::sin(const Enclosure &x) const { return sinusoid(x, false); }

Enclosure Function::cos(const Enclosure &x) const { return sinusoid(x, true); }

Enclosure Function::erf(const Enclosure &operand) const {
  Enclosure x = flushed(operand);
  Enclosure result = Enclosure::only(x.flags & ~Infinities);
  for (double sign : {1, -1})
    if (x.contains(sign * INFINITY))
      result = result | Enclosure::exactly(sign);
  if (!x.hasInterval())
    return result;
  Bounds bounds = boundErf(x.low);
  if (x.low != x.high)
    bounds.high = boundErf(x.high).high;
  return result | approximate(doubleFormat.between(bounds.low, bounds.high),
                              x.magnitude());
}

Enclosure Function::floor(const Enclosure &operand) const {
  Enclosure x = flushed(operand);
  Enclosure result = Enclosure::only(x.flags);
  for (Piece piece : piecesOf({x.low, x.high}))
    result = result |
             format.between(std::floor(piece.first), std::floor(piece.last));
  return result;
}

Enclosure Function::ceil(const Enclosure &x) const {
  return negate(floor(negate(x)));
}

Enclosure Function::quotient(const Enclosure &x, const Enclosure &y) const {
  if (!isApproximate)
    return divide(x, y, format);
  Enclosure divisor = flushed(y);
  if (error.flushesReciprocal) {
    double limit = 1 / working.leastNormal();
    divisor.flags |= (y.high > limit ? PlusInfinity : 0) |
                     (y.low < -limit ? MinusInfinity : 0);
  }
  return approximate(divide(flushed(x), divisor, doubleFormat), x.magnitude());
}

} // namespace tilefuzz::oracle
