// What rules can build on at one level of loops and branches.

#pragma once

#include "generator/Style.h"

#include <numeric>

namespace tilefuzz::generator {

/// An i32 scalar: a size, a stride, a bound or a position.
struct Amount {
  /// The constant. For a run-time amount, the most that it is on any input set.
  int64_t value = 0;
  std::optional<ValueId> runTime;

  bool is(int64_t constant) const { return !runTime && value == constant; }
};

/// What makes code run more than once: an axis of the grid, or a loop.
struct Sweep {
  /// The counter, or a number that differs for each program id. It is never
  /// negative.
  Amount position;
  /// A loop's first position.
  Amount first;
  /// The same on every input set.
  Amount step;
  /// The most times that it runs.
  int64_t trips = 1;
};

/// One axis of the arrays that tiles are cut from. A tile covers `extent`
/// indices from `offset + position * scale`, of which those below `size` exist.
struct Axis {
  int64_t extent = 1;
  /// That of a Sweep, or the constant 0.
  Amount position;
  int64_t scale = 1;
  int64_t offset = 0;
  Amount size;
  /// Whether accesses must check the size.
  bool isRagged = false;
  /// Whether the size is 0 or less on some input set.
  bool mayBeEmpty = false;
  /// What `position * scale` and `size` are multiples of on every run. Zero
  /// stands for every number.
  int64_t pace = 0;
  int64_t sizeGranule = 1;

  /// What the first index of every tile is a multiple of.
  int64_t startGranule() const { return std::gcd(pace, offset); }
  /// One more than the greatest index of any tile.
  int64_t span() const { return offset + position.value * scale + extent; }
};

/// An Axis for each axis of a tile. No two follow the same Sweep.
using Frame = llvm::SmallVector<Axis, 3>;

struct Carry {
  ValueId argument, initial, next;
};

/// The kernel's body, that of an open loop, or a branch. Its lists only grow,
/// so that cutting them back undoes an attempt.
struct Scope {
  /// `For`, `While` or `If`. Nothing for the kernel's body.
  std::optional<OpKind> owner;
  /// The grid's axes; a loop's counter; or the coordinates of a tile, which a
  /// persistent loop computes from its counter.
  std::vector<Sweep> sweeps;
  /// The position of the grid's Sweep whose instances share the trips of this
  /// loop, so that `sweeps` alone keep them apart.
  std::optional<ValueId> sharedAmong;
  /// A loop's counter, and its bounds and step. A `while` has them too.
  ValueId counter = 0;
  Values bounds;
  std::vector<Carry> carries;
  /// What a branch yields.
  Values yields;
  std::vector<Op> ops;
  /// The values that rules may take as operands. Each will reach a store.
  std::vector<ValueId> pool;
  std::vector<Frame> frames;
  /// Scalar i1s that no rounding can change.
  std::vector<ValueId> conditions;

  bool isLoop() const { return owner && owner != OpKind::If; }
  /// Whether its one Sweep moves by a fixed step, which an address can follow.
  bool isCounted() const {
    return isLoop() && sweeps[0].position.runTime == counter;
  }
};

} // namespace tilefuzz::generator
