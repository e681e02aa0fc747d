// Pointers and windows, and the elements that a load or a store reaches.

#pragma once

#include "oracle/Tile.h"
#include "oracle/UndefinedOp.h"
#include "program/Op.h"

#include <llvm/ADT/ArrayRef.h>

namespace tilefuzz::oracle {

struct Access {
  size_t buffer = 0;
  program::Shape shape;
  /// In elements. Exact wherever the mask is 1.
  Lanes<Range> offsets;
  /// Exact.
  Lanes<Range> mask;

  /// With one lane for each of `offsets`.
  static Access toEach(size_t buffer, const std::vector<int64_t> &offsets);

  /// Calls `visit(lane, offset)` for each lane that is not masked off.
  template <typename Visitor>
  void forEach(Visitor &&visit) const {
    int64_t count = program::elementCount(shape);
    for (int64_t lane = 0; lane < count; ++lane)
      if (mask[lane].low)
        visit(lane, offsets[lane].low);
  }
};

/// One execution of a store, or the outcome of the atomics on one line.
struct Store {
  Access access;
  Tile value;
  program::Location location;
};

UndefinedOp cannotSteer(const Range &range, std::string_view role);

/// The value of a lane that steers the program, as an address, a mask or a
/// bound does. Throws UndefinedOp, naming it as `role`, unless it is exact.
inline int64_t steeringValue(const Range &range, std::string_view role) {
  if (!range.isExact())
    throw cannotSteer(range, role);
  return range.low;
}

Tile movePointers(const Tile &pointers, const Tile &offsets);
Tile blockPointer(program::Type type, size_t buffer, Window window);
Tile advance(const Tile &block, llvm::ArrayRef<int64_t> offsets);
/// `window` has no offsets. Throws UndefinedOp.
Tile descriptor(program::Type type, size_t buffer, Window window);

/// What a load, a store or an atomic reaches. `values` is indexed by ValueId.
/// Throws UndefinedOp.
Access accessOf(const program::Op &op, llvm::ArrayRef<Tile> values);

} // namespace tilefuzz::oracle
