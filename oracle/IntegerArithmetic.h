// The integer operations, on ranges.

#pragma once

#include "oracle/Enclosure.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

/// What the integers from `low` to `high` are once they wrap to `dtype`.
Range wrap(Wide low, Wide high, DType dtype);

/// These wrap.
Range add(const Range &x, const Range &y, DType dtype);
Range subtract(const Range &x, const Range &y, DType dtype);
Range multiply(const Range &x, const Range &y, DType dtype);
Range absolute(const Range &x, DType dtype);
/// Where these two fail, the four after them give an undefined lane.
bool canShift(const Range &count, DType dtype);
bool canDivide(const Range &x, const Range &y, DType dtype);
Range shiftLeft(const Range &x, const Range &count, DType dtype);
Range shiftRight(const Range &x, const Range &count, DType dtype);
Range divide(const Range &x, const Range &y, DType dtype);
Range remainder(const Range &x, const Range &y, DType dtype);
Range minimum(const Range &x, const Range &y, DType dtype);
Range maximum(const Range &x, const Range &y, DType dtype);
Range bitAnd(const Range &x, const Range &y, DType dtype);
Range bitOr(const Range &x, const Range &y, DType dtype);
Range bitXor(const Range &x, const Range &y, DType dtype);
Range bitNot(const Range &x, DType dtype);
/// Any of the above that is associative and commutative.
Range accumulate(program::OpKind kind, const Range &x, const Range &y,
                 DType dtype);

/// How a member of one set may stand to a member of another.
struct Outcomes {
  bool less, equal, greater, unordered;
};

/// The i1 that a comparison of `kind` gives.
Range compareOutcomes(program::OpKind kind, Outcomes outcomes);
Range compare(program::OpKind kind, const Range &x, const Range &y,
              DType dtype);

} // namespace tilefuzz::oracle
