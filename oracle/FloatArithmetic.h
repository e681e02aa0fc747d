// The correctly rounded float operations, on enclosures.

#pragma once

#include "oracle/Format.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

/// A zero, an infinity, or an interval of one sign.
struct Piece {
  double first, last;
};

/// All of `set` but its NaN.
llvm::SmallVector<Piece, 6> piecesOf(const Enclosure &set);

Enclosure negate(const Enclosure &x);
Enclosure absolute(const Enclosure &x, const Format &format);

/// The operands of these are members of `format`, or of a narrower one.
Enclosure add(const Enclosure &x, const Enclosure &y, const Format &format);
Enclosure multiply(const Enclosure &x, const Enclosure &y,
                   const Format &format);
Enclosure divide(const Enclosure &x, const Enclosure &y, const Format &format);
/// `min` or `max`, by `kind`. A NaN operand is ignored, unless `propagatesNaN`.
Enclosure extreme(program::OpKind kind, const Enclosure &x, const Enclosure &y,
                  const Format &format, bool propagatesNaN);
Enclosure multiplyAdd(const Enclosure &x, const Enclosure &y,
                      const Enclosure &z, const Format &format);

/// The i1 that a comparison of `kind` gives.
Range compare(program::OpKind kind, const Enclosure &x, const Enclosure &y);

// An unrounded set holds real numbers, in or out of the format's range. An
// infinite end of its interval stands for finite numbers beyond every double.

/// The product both before and after it is rounded to `format`.
Enclosure unroundedProduct(const Enclosure &x, const Enclosure &y,
                           const Format &format);
/// `set` and every real number that rounds into it.
Enclosure beforeRounding(const Enclosure &set, const Format &format);
/// Adds unrounded sets, and rounds once.
Enclosure fusedAdd(const Enclosure &x, const Enclosure &y,
                   const Format &format);

} // namespace tilefuzz::oracle
