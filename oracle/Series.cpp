// Range reduction and power series. Errors are relative, in units of 2^-53.

#include "oracle/Series.h"

#include <array>
#include <cassert>
#include <cmath>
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

} // namespace tilefuzz::oracle
