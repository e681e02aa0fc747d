// Free graphs of data movement, which may stand between any two ops.
//
// A compiler carries layouts through such ops, forwards from each op that needs
// a certain one and backwards too. So each function here has a form that the
// other rules call where a value comes from memory, goes to it, or passes from
// one step of a pattern to the next.

#pragma once

#include "generator/Access.h"

namespace tilefuzz::generator {

/// What a graph may do to the values that it moves.
enum class Freedom : uint8_t {
  /// Each element of its result is one of its operand's.
  Moves,
  /// It may also add elements up, widen them, and bring new ones in.
  Computes,
};

/// `x` after a few steps, and at times many. It may have any shape.
ValueId wander(Draft &draft, ValueId x, Freedom freedom = Freedom::Computes);

/// The same, ending in a tile of `shape` and of the dtype of `x`. A scalar
/// stays as it is if a scalar is wanted.
ValueId stir(Draft &draft, ValueId x, const Shape &shape,
             Freedom freedom = Freedom::Computes);

/// Usually `x`. Else what `stir` makes of it in its own shape.
ValueId perhapsStirred(Draft &draft, ValueId x, double chance);

/// Usually a plain `load`. Else a tile of that type that was loaded in another
/// shape, or at addresses that were.
ValueId arrive(Draft &draft, const Frame &frame, DType dtype,
               const Load &how = {});

/// Stores all of `x` in its usual frame, or in some programs in another shape.
void depart(Draft &draft, ValueId x);

/// `x` along `axis`, at indices that are computed or come from memory.
ValueId gatherAlong(Draft &draft, ValueId x, int axis, int64_t count);

/// The halves of a tile along `axis`: its two ends, or every other element.
Values halve(Draft &draft, ValueId x, int axis, bool takesEnds);
/// The inverse of `halve`.
ValueId unite(Draft &draft, ValueId x, ValueId y, int axis, bool asEnds);

} // namespace tilefuzz::generator
