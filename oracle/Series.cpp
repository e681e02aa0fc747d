// Range reduction and power series. Errors are relative, in units of 2^-53.

#include "oracle/Series.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace tilefuzz::oracle {

/// 8 units: under 7 for each function, and 1 for applying the margin.
static constexpr double margin = 0x1p-50;

/// They add up to log(2). The first has 32 bits, so its multiples are exact.
static constexpr double ln2High = 0x1.62e42feep-1;
static constexpr double ln2Low = 0x1.a39ef35793c76p-33;

template <size_t Count>
static double polynomial(const std::array<double, Count> &coefficients,
                         double x) {
  double sum = 0;
  for (size_t power = Count; power-- > 0;)
    sum = sum * x + coefficients[power];
  return sum;
}

/// e^rest * 2^exponent, for `rest` within 0.35 of zero. The error of `rest`
/// costs 1 unit, the dropped terms 0.1, and Horner's rule under 4.
static Bounds scaledExp(double rest, double exponent) {
  static constexpr auto inverseFactorials = [] {
    std::array<double, 14> terms = {1};
    double factorial = 1;
    for (size_t power = 1; power < terms.size(); ++power)
      terms[power] = 1 / (factorial *= double(power));
    return terms;
  }();
  assert(std::abs(rest) < 0.35);
  double value = polynomial(inverseFactorials, rest);
  return {std::ldexp(value * (1 - margin), int(exponent)),
          std::ldexp(value * (1 + margin), int(exponent))};
}

Bounds boundExp(double x) {
  double exponent = std::floor(x * std::numbers::log2e + 0.5);
  return scaledExp((x - exponent * ln2High) - exponent * ln2Low, exponent);
}

Bounds boundExp2(double x) {
  double exponent = std::floor(x + 0.5);
  if (x == exponent)
    return {std::ldexp(1, int(x)), std::ldexp(1, int(x))};
  return scaledExp((x - exponent) * std::numbers::ln2, exponent);
}

/// log(m) = 2 atanh(s) for s = (m - 1) / (m + 1). `s` costs 2 units, the series
/// and its product 2.3, and the last two sums 1 each: neither cancels, since
/// log(m) is at most half of log(2).
Bounds boundLog(double x) {
  static constexpr auto inverseOdds = [] {
    std::array<double, 12> terms{};
    for (size_t power = 0; power < terms.size(); ++power)
      terms[power] = 1 / double(2 * power + 1);
    return terms;
  }();
  int exponent = 0;
  double m = std::frexp(x, &exponent);
  if (m < std::numbers::sqrt2 / 2) {
    m *= 2;
    --exponent;
  }
  double s = (m - 1) / (m + 1);
  double value = exponent * ln2High +
                 (exponent * ln2Low + 2 * s * polynomial(inverseOdds, s * s));
  double error = std::abs(value) * margin;
  return {value - error, value + error};
}

/// erf(x) = 2 x / sqrt(pi) e^-t (1 + 2t/3 (1 + 2t/5 (...))) for t = x^2. No
/// term is negative, the n-th has been rounded 3n times, and n averages below t
/// + 1. The dropped terms and the other steps cost under 8 units.
Bounds boundErf(double x) {
  if (x < 0) {
    Bounds mirrored = boundErf(-x);
    return {-mirrored.high, -mirrored.low};
  }
  if (x >= 6)
    return {1 - 0x1p-53, 1};
  double t = x * x, sum = 1;
  for (int term = 22 + int(3 * t); term > 0; --term)
    sum = 1 + sum * (2 * t) / (2 * term + 1);
  Bounds decay = boundExp(-t);
  double scale = 2 * std::numbers::inv_sqrtpi * sum;
  double error = (3 * t + 12) * 0x1p-53;
  return {x * (scale * decay.low * (1 - error)),
          std::min(x * (scale * decay.high * (1 + error)), 1.0)};
}

namespace {

/// An angle as `quarters` times pi / 2, plus a `rest` within 0.79 of zero.
struct Angle {
  int64_t quarters;
  double rest;
};

} // namespace

/// The first step is exact, and the second costs 1 unit. The two parts of
/// pi / 2 miss it by less than 2^-108.
static Angle reduceAngle(double x) {
  double quarters = std::floor(x * (2 * std::numbers::inv_pi) + 0.5);
  double rest = std::fma(-quarters, 0x1.921fb54442d18p0, x);
  return {int64_t(quarters), std::fma(-quarters, 0x1.1a62633145c07p-54, rest)};
}

/// The series of cos(x) from `power` 0, or of sin(x) / x from 1, in x^2.
static constexpr std::array<double, 10> alternatingTerms(int power) {
  std::array<double, 10> terms{};
  double factorial = 1;
  for (double &term : terms) {
    term = 1 / factorial;
    factorial *= -(power + 1) * (power + 2);
    power += 2;
  }
  return terms;
}

/// The series cost under 4 units.
static Bounds sineAt(Angle angle, int quarterTurns) {
  static constexpr auto cosine = alternatingTerms(0),
                        sine = alternatingTerms(1);
  int64_t quadrant = (angle.quarters + quarterTurns) & 3;
  double square = angle.rest * angle.rest;
  double value = quadrant & 1 ? polynomial(cosine, square)
                              : angle.rest * polynomial(sine, square);
  if (quadrant & 2)
    value = -value;
  double error =
      std::abs(value) * margin + double(std::abs(angle.quarters)) * 0x1p-107;
  return {std::max(value - error, -1.0), std::min(value + error, 1.0)};
}

Bounds boundSine(double first, double last, int quarterTurns) {
  constexpr double largestReduced = 0x1p40;
  if (std::max(-first, last) > largestReduced || last - first > 7)
    return {-1, 1};
  Angle from = reduceAngle(first), to = reduceAngle(last);
  Bounds start = sineAt(from, quarterTurns);
  if (first == last)
    return start;
  Bounds end = sineAt(to, quarterTurns);
  Bounds bounds{std::min(start.low, end.low), std::max(start.high, end.high)};
  for (int64_t passed = from.quarters + (from.rest > 0);
       passed <= to.quarters - (to.rest < 0); ++passed) {
    int64_t quadrant = (passed + quarterTurns) & 3;
    if (quadrant == 1)
      bounds.high = 1;
    if (quadrant == 3)
      bounds.low = -1;
  }
  return bounds;
}

} // namespace tilefuzz::oracle
