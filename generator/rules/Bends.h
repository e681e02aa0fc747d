// Near misses of the patterns that optimisers match. Most bugs sit one step
// beside a pattern: another operator, one more use, an op in between.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator::rules {

/// Whether to depart from the pattern at this point.
inline bool bends(Draft &draft) { return draft.wants(Theme::Bends, 0.25); }

/// Usually `usual`.
template <typename T>
T usually(Draft &draft, T usual, std::initializer_list<T> others) {
  return bends(draft) ? draft.dice.pick(others) : usual;
}

/// Usually `value`. Else it gains a use, or goes through an op or a graph that
/// keeps its type and about its size.
ValueId bend(Draft &draft, ValueId value);

/// `x`, or under a condition a constant: as an accumulator is cleared at the
/// start of each tile. It may be stored before it is cleared.
ValueId reset(Draft &draft, ValueId x);

/// `kind` on the two, usually in this order.
ValueId applyInAnyOrder(Draft &draft, OpKind kind, ValueId x, ValueId y);

} // namespace tilefuzz::generator::rules
