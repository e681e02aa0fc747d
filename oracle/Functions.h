// The float functions that a target may approximate, on enclosures.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Format.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

/// One op on one dtype, as exact as a contract makes it.
class Function {
public:
  Function(program::OpKind kind, DType dtype, const Contract &contract);

  /// Whether it is an approximation whose last step gives the op's result. That
  /// step may be a multiply, which a later add can fuse with.
  bool mayEndInMultiply() const {
    return isApproximate && !isExact && &format == &working;
  }

  Enclosure exp(const Enclosure &x) const;
  Enclosure exp2(const Enclosure &x) const;
  Enclosure log(const Enclosure &x) const;
  Enclosure sqrt(const Enclosure &x) const;
  Enclosure rsqrt(const Enclosure &x) const;
  Enclosure sin(const Enclosure &x) const;
  Enclosure cos(const Enclosure &x) const;
  Enclosure erf(const Enclosure &x) const;
  Enclosure floor(const Enclosure &x) const;
  Enclosure ceil(const Enclosure &x) const;
  Enclosure quotient(const Enclosure &x, const Enclosure &y) const;

  // Library.cpp: any op of program/Library.def that none of the above is.
  Enclosure unary(const Enclosure &x) const;
  Enclosure binary(const Enclosure &x, const Enclosure &y) const;

private:
  program::OpKind kind;
  const Format &format;
  /// What the function is computed in, before it is rounded to `format`.
  const Format &working;
  Approximation error;
  bool isApproximate = false;
  /// Whether the real result is a number of the dtype, as that of `floor` is.
  bool isExact;

  Enclosure flushed(const Enclosure &x) const;
  /// What the target may give where the real result is in `real`.
  Enclosure approximate(const Enclosure &real, double operandMagnitude) const;
  Enclosure exponential(const Enclosure &x, bool isBase2) const;
  Enclosure sinusoid(const Enclosure &x, bool isCosine) const;
};

} // namespace tilefuzz::oracle
