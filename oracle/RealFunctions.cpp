// Builds each function from exp, log and short series, in ways that cancel no
// more than two bits. Errors are relative, in units of 2^-53; the margin is 64.

#include "oracle/RealFunctions.h"

#include "oracle/Series.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tilefuzz::oracle::real {

using std::numbers::pi;

static double middle(Bounds bounds) {
  return std::midpoint(bounds.low, bounds.high);
}

/// These two err by under 8 units.
static double exp(double x) {
  return middle(boundExp(std::clamp(x, -800.0, 800.0)));
}

static double log(double x) {
  if (x == 0)
    return -INFINITY;
  return std::isinf(x) ? x : middle(boundLog(x));
}

/// x (1 + sign x^2 / 3 + x^4 / 5 + ...), for `x` within 0.2 of zero: atanh with
/// a `sign` of 1, and atan with -1.
static double oddSeries(double x, double sign) {
  double sum = 0;
  for (int power = 25; power > 0; power -= 2)
    sum = 1.0 / power + sign * x * x * sum;
  return x * sum;
}

/// The subtraction magnifies the error of exp by at most 2.6.
double expm1(double x) {
  if (std::abs(x) > 0.5)
    return exp(x) - 1;
  double sum = 1;
  for (int power = 17; power > 1; --power)
    sum = 1 + sum * x / power;
  return x * sum;
}

/// Rounding `1 + x` costs at most 5 units.
double log1p(double x) {
  if (std::abs(x) < 0x1p-60)
    return x;
  return std::abs(x) < 0.25 ? 2 * oddSeries(x / (2 + x), 1) : log(1 + x);
}

double log2(double x) { return log(x) * std::numbers::log2e; }

double log10(double x) { return log(x) * std::numbers::log10e; }

/// Each halving of the angle costs under 4 units.
double atan(double x) {
  if (std::abs(x) < 0x1p-30)
    return x;
  if (std::abs(x) > 1)
    return std::copysign(pi / 2, x) - atan(1 / x);
  for (int halving = 0; halving < 2; ++halving)
    x /= 1 + std::sqrt(1 + x * x);
  return 4 * oddSeries(x, -1);
}

double atan2(double y, double x) {
  double slope = std::abs(y / x);
  if (y == 0)
    slope = 0;
  else if (std::isinf(x) && std::isinf(y))
    slope = 1;
  else if (std::isfinite(x))
    slope = std::max(slope, DBL_TRUE_MIN);
  return std::copysign(std::signbit(x) ? pi - atan(slope) : atan(slope), y);
}

double asin(double x) { return atan(x / std::sqrt((1 - x) * (1 + x))); }

double acos(double x) { return 2 * atan(std::sqrt((1 - x) / (1 + x))); }

/// Half of e^x, which holds where e^x itself overflows.
static double halfExp(double x) { return exp(x / 2) / 2 * exp(x / 2); }

/// Beyond this, e^-x is lost beside e^x.
static constexpr double lopsided = 20;

double sinh(double x) {
  if (std::abs(x) > lopsided)
    return std::copysign(halfExp(std::abs(x)), x);
  double rise = expm1(std::abs(x));
  return std::copysign((rise + rise / (rise + 1)) / 2, x);
}

double cosh(double x) {
  return std::abs(x) > lopsided ? halfExp(std::abs(x)) : (exp(x) + exp(-x)) / 2;
}

double tanh(double x) {
  double rise = expm1(2 * std::min(std::abs(x), lopsided));
  return std::copysign(rise / (rise + 2), x);
}

/// Beyond this, 1 is lost beside the square.
static constexpr double huge = 0x1p30;

double asinh(double x) {
  double size = std::abs(x);
  return std::copysign(size > huge
                           ? log(size) + std::numbers::ln2
                           : log1p(size + x * x / (1 + std::sqrt(1 + x * x))),
                       x);
}

double acosh(double x) {
  return x > huge ? log(x) + std::numbers::ln2
                  : log1p((x - 1) + std::sqrt((x - 1) * (x + 1)));
}

double atanh(double x) {
  double size = std::abs(x);
  return std::copysign(log1p(2 * size / (1 - size)) / 2, x);
}

/// From 0.5 on it is e^-t / sqrt(pi) / (x + 1/2 / (x + 2/2 / (x + ...))) for
/// t = x^2. Cut after n terms, that errs by about e^(-2 x sqrt(2 n)).
double erfc(double x) {
  if (std::isinf(x))
    return x < 0 ? 2 : 0;
  if (x < 0.5)
    return 1 - middle(boundErf(x));
  if (x > 28)
    return DBL_TRUE_MIN;
  double square = x * x, fraction = x;
  for (int term = 20 + int(240 / square); term > 0; --term)
    fraction = x + term / (2 * fraction);
  double scale = std::numbers::inv_sqrtpi / fraction;
  double lost = std::fma(x, x, -square);
  // In halves, so that only the last step may be among the subnormals.
  double root = exp(-square / 2);
  return std::max(scale * (1 - lost) * root * root, DBL_TRUE_MIN);
}

} // namespace tilefuzz::oracle::real
