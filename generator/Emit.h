// Shorthands for the ops that most rules need, with names for their results.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// A noun for the result of `kind`.
std::string_view nounFor(OpKind kind);

/// An elementwise op or a reduction, named after what it computes.
ValueId apply(Draft &draft, OpKind kind, Values operands,
              Attributes attributes = {});
/// `x` combined with a constant.
ValueId applyConstant(Draft &draft, OpKind kind, ValueId x, double value);
/// Gives `value` a more telling name, and returns it.
ValueId named(Draft &draft, std::string_view name, ValueId value);

/// The element nearest to `value`. A negative one wraps in an unsigned dtype.
Bits bitsOf(DType dtype, double value);
ValueId constant(Draft &draft, const Type &type, double value);

ValueId bitcast(Draft &draft, ValueId value, DType dtype);
/// A zero of either sign, one, or an extreme of the dtype, or NaN.
ValueId drawEdgeConstant(Draft &draft, const Type &type);
/// A `reduce` or a `scan` of `x`, whose combiner is one op.
ValueId combineAlong(Draft &draft, OpKind kind, OpKind merge, ValueId x,
                     Attributes attributes);

/// These give `value` itself where it has the wanted type already.
ValueId reshape(Draft &draft, ValueId value, const Shape &shape);
ValueId cast(Draft &draft, ValueId value, DType dtype,
             Rounding rounding = Rounding::Unstated);
/// Splats a scalar, or broadcasts a tile of the same rank.
ValueId spread(Draft &draft, ValueId value, const Shape &shape);
/// Lays a vector along `axis` of a tile of `rank` whose other extents are 1.
ValueId orient(Draft &draft, ValueId vector, int axis, int rank);
/// Lays a vector along `axis` of `shape`, and repeats it along the others.
ValueId spreadAlong(Draft &draft, ValueId vector, int axis, const Shape &shape);
/// Undoes a reduction: repeats `reduced` along `axis` of `shape`.
ValueId spreadAcross(Draft &draft, ValueId reduced, int axis,
                     const Shape &shape);

/// `x` where `keeps` is 1 and `infinity` elsewhere: selected, or added as a
/// bias.
ValueId maskWithInfinity(Draft &draft, ValueId keeps, ValueId x,
                         double infinity);

/// An i32 scalar or tile that is filled with `amount`.
ValueId filledWith(Draft &draft, const Amount &amount, const Shape &shape = {});
/// The same as an operand that is printed as a number if it is a constant.
ValueId asNumber(Draft &draft, const Amount &amount);
/// These fold constants.
Amount times(Draft &draft, const Amount &x, const Amount &y);
Amount plus(Draft &draft, const Amount &x, const Amount &y);

} // namespace tilefuzz::generator
