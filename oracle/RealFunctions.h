// The math library's functions on doubles, the same on every machine.
//
// Each takes any argument of its domain, zeros and infinities too, and errs by
// less than `realMargin` of its result, or by the least subnormal.

#pragma once

namespace tilefuzz::oracle::real {

inline constexpr double realMargin = 0x1p-47;

double expm1(double x);
double log1p(double x);
double log2(double x);
double log10(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);
double erfc(double x);

} // namespace tilefuzz::oracle::real
