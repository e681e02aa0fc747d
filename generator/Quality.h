// Keeps values worth judging: varied, finite, tight, and of a size that neither
// overflows nor drowns another.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// Offers `value` if an error in it could show, and throws Rejected if not.
/// Where only the edge values spoil it, that input set may go instead.
void deliver(Draft &draft, ValueId value);

/// The elements of `value` on the input sets that have no edge values.
struct Size {
  double least, greatest, typical;

  double magnitude() const { return std::max(-least, greatest); }
};
Size sizeOf(Draft &draft, ValueId value);

/// `value`, if it is a float scaled by the power of two that brings it within
/// `bound`.
ValueId scaleWithin(Draft &draft, ValueId value, double bound);

/// The dtype for a long sum of `dtype`s: one in 16 bits is too loose to judge.
constexpr DType sumDType(DType dtype) {
  return isFloat(dtype) && bitWidth(dtype) == 16 ? DType::F32 : dtype;
}

/// `value` as a `dtype`, scaled or clamped first if the cast needs that.
ValueId convert(Draft &draft, ValueId value, DType dtype);

/// `x` and `y` combined, with the larger scaled down first if it would drown
/// the other.
ValueId combine(Draft &draft, OpKind kind, ValueId x, ValueId y);

} // namespace tilefuzz::generator
