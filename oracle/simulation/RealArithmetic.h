// The elementwise ops on single numbers, with floats in extended precision.

#pragma once

#include "program/Op.h"

#include <cfloat>

namespace tilefuzz::oracle {

/// Holds every value of every dtype, and the offset of a pointer.
using Real = long double;
static_assert(LDBL_MANT_DIG >= 64);

Real decodeReal(program::DType dtype, program::Bits bits);
/// Rounds a float, and wraps an integer.
program::Bits encodeReal(program::DType dtype, Real value);

/// An op of the form Unary, Binary, Ternary or Compare on operands of `dtype`.
/// It ignores the operands that it lacks, and gives 0 where it is undefined.
Real realResult(program::OpKind kind, program::DType dtype, Real x, Real y,
                Real z = 0);

} // namespace tilefuzz::oracle
