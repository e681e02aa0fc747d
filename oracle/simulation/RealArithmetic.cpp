// One table of the ops on reals, and one of those that differ on integers.

#include "oracle/simulation/RealArithmetic.h"

#include <cmath>
#include <map>

namespace tilefuzz::oracle {

using namespace program;
using Whole = __int128_t;

Real decodeReal(DType dtype, Bits bits) {
  if (isFloat(dtype))
    return decodeFloat(dtype, bits);
  return dtype == DType::U64 ? Real(bits) : Real(decodeInteger(dtype, bits));
}

Bits encodeReal(DType dtype, Real value) {
  if (isFloat(dtype))
    return encodeFloat(dtype, double(value));
  if (dtype == DType::I1)
    return value != 0;
  return std::abs(value) < 0x1p64 ? encodeInteger(dtype, int64_t(Whole(value)))
                                  : 0;
}

static const std::map<OpKind, Real (*)(Real, Real)> &onReals() {
  using enum OpKind;
  static const std::map<OpKind, Real (*)(Real, Real)> table = {
      {Add, [](Real x, Real y) { return x + y; }},
      {Sub, [](Real x, Real y) { return x - y; }},
      {Mul, [](Real x, Real y) { return x * y; }},
      {Div, [](Real x, Real y) { return x / y; }},
      {Min, [](Real x, Real y) { return std::fmin(x, y); }},
      {Max, [](Real x, Real y) { return std::fmax(x, y); }},
      {Neg, [](Real x, Real) { return -x; }},
      {Abs, [](Real x, Real) { return std::abs(x); }},
      {Floor, [](Real x, Real) { return std::floor(x); }},
      {Ceil, [](Real x, Real) { return std::ceil(x); }},
      {Exp, [](Real x, Real) { return std::exp(x); }},
      {Exp2, [](Real x, Real) { return std::exp2(x); }},
      {Log, [](Real x, Real) { return std::log(x); }},
      {Sqrt, [](Real x, Real) { return std::sqrt(x); }},
      {Rsqrt, [](Real x, Real) { return 1 / std::sqrt(x); }},
      {Sin, [](Real x, Real) { return std::sin(x); }},
      {Cos, [](Real x, Real) { return std::cos(x); }},
      {Erf, [](Real x, Real) { return std::erf(x); }},
      {Expm1, [](Real x, Real) { return std::expm1(x); }},
      {Log1p, [](Real x, Real) { return std::log1p(x); }},
      {Log2, [](Real x, Real) { return std::log2(x); }},
      {Log10, [](Real x, Real) { return std::log10(x); }},
      {Tan, [](Real x, Real) { return std::tan(x); }},
      {Asin, [](Real x, Real) { return std::asin(x); }},
      {Acos, [](Real x, Real) { return std::acos(x); }},
      {Atan, [](Real x, Real) { return std::atan(x); }},
      {Sinh, [](Real x, Real) { return std::sinh(x); }},
      {Cosh, [](Real x, Real) { return std::cosh(x); }},
      {Tanh, [](Real x, Real) { return std::tanh(x); }},
      {Asinh, [](Real x, Real) { return std::asinh(x); }},
      {Acosh, [](Real x, Real) { return std::acosh(x); }},
      {Atanh, [](Real x, Real) { return std::atanh(x); }},
      {Erfc, [](Real x, Real) { return std::erfc(x); }},
      {Trunc, [](Real x, Real) { return std::trunc(x); }},
      {Round, [](Real x, Real) { return std::round(x); }},
      {Rint, [](Real x, Real) { return std::rint(x); }},
      {Pow, [](Real x, Real y) { return std::pow(x, y); }},
      {Atan2, [](Real x, Real y) { return std::atan2(x, y); }},
      {Fmod, [](Real x, Real y) { return std::fmod(x, y); }},
      {Eq, [](Real x, Real y) { return Real(x == y); }},
      {Ne, [](Real x, Real y) { return Real(x != y); }},
      {Lt, [](Real x, Real y) { return Real(x < y); }},
      {Le, [](Real x, Real y) { return Real(x <= y); }},
      {Gt, [](Real x, Real y) { return Real(x > y); }},
      {Ge, [](Real x, Real y) { return Real(x >= y); }}};
  return table;
}

static const std::map<OpKind, Bits (*)(Whole, Whole)> &onIntegers() {
  using enum OpKind;
  static const std::map<OpKind, Bits (*)(Whole, Whole)> table = {
      {Add, [](Whole x, Whole y) { return Bits(x + y); }},
      {Sub, [](Whole x, Whole y) { return Bits(x - y); }},
      {Mul, [](Whole x, Whole y) { return Bits(x) * Bits(y); }},
      {Div, [](Whole x, Whole y) { return Bits(y ? x / y : 0); }},
      {Rem, [](Whole x, Whole y) { return Bits(y ? x % y : 0); }},
      {And, [](Whole x, Whole y) { return Bits(x & y); }},
      {Or, [](Whole x, Whole y) { return Bits(x | y); }},
      {Xor, [](Whole x, Whole y) { return Bits(x ^ y); }},
      {Shl, [](Whole x, Whole y) { return Bits(x) << (y & 63); }},
      {Shr, [](Whole x, Whole y) { return Bits(x >> (y & 63)); }},
      {Neg, [](Whole x, Whole) { return Bits(-x); }},
      {Abs, [](Whole x, Whole) { return Bits(x < 0 ? -x : x); }},
      {Not, [](Whole x, Whole) { return Bits(~x); }}};
  return table;
}

Real realResult(OpKind kind, DType dtype, Real x, Real y, Real z) {
  if (kind == OpKind::Fma)
    return x * y + z;
  if (kind == OpKind::Clamp)
    return std::fmin(std::fmax(x, y), z);
  if (isInteger(dtype))
    if (auto row = onIntegers().find(kind); row != onIntegers().end())
      return decodeReal(dtype, row->second(Whole(x), Whole(y)));
  return onReals().at(preciseOf(kind))(x, y);
}

} // namespace tilefuzz::oracle
