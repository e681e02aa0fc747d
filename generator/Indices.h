// Index vectors and masks: the plain ones of a frame, and a grammar of others.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// An i32 vector whose elements are from `least` to `greatest` on every run.
struct Index {
  ValueId value;
  int64_t least, greatest;
};

/// `value`, in some programs with a hint. Its runs of `run` elements must count
/// up from multiples of `multiple`.
ValueId perhapsHinted(Draft &draft, ValueId value, int64_t multiple,
                      int64_t run);

/// The first index of a tile along `axis`.
Amount startOf(Draft &draft, const Axis &axis);

/// The indices of a tile along axis `number` of `frame`.
Index indexOf(Draft &draft, const Frame &frame, size_t number);

/// `index` after a few random steps of arithmetic. It may be negative.
Index scramble(Draft &draft, Index index);

/// Which lanes of a tile are within the sizes of `frame`. Nothing if all are.
std::optional<ValueId> boundsMask(Draft &draft, const Frame &frame);

/// A mask that is computed from the indices of `frame`, and true in about half
/// of its lanes or more.
ValueId drawPredicate(Draft &draft, const Frame &frame);

} // namespace tilefuzz::generator
