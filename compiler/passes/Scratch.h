// How ops pass elements between threads through shared memory.
//
// Allocation and lowering both work from these plans, so they cannot disagree
// about a size.

#pragma once

#include "compiler/dialect/Tile.h"

namespace tilefuzz::compiler {

/// A tile's way through shared memory. It goes in rounds, one for each setting
/// of `roundBits` in an element's index, and each round reuses the same slots.
struct Staging {
  uint32_t roundBits = 0;
  /// From an element's index to its slot.
  LinearMap slots;

  uint32_t slotCount() const { return slots.reach() + 1; }
};

/// Moves elements from one layout to another that covers the same index bits.
struct Exchange {
  Layout from, to;
  /// Absent when each thread already holds what it needs.
  std::optional<Staging> staging;
};

Exchange planExchange(ConvertLayoutOp op);
/// The step of a reduction that crosses warps. It starts when each warp has
/// combined its own terms, and gives each thread all the warps' partial results
/// as registers. Indices are those of the operand.
Exchange planExchange(ReduceOp op);

/// A dot by FMA stages `depth` columns of A, then as many rows of B, a round.
struct DotStaging {
  int64_t depth;
  Staging a, b;
};

DotStaging planStaging(DotOp op);

/// Zero for an op that does not use shared memory.
uint32_t scratchBytes(mlir::Operation *op);

/// Bytes of shared memory, from `begin` to just before `end`.
struct ScratchRange {
  int32_t begin = 0, end = 0;

  bool overlaps(ScratchRange other) const {
    return begin < other.end && other.begin < end;
  }
};

void setScratch(mlir::Operation *op, ScratchRange range);
std::optional<ScratchRange> scratchOf(mlir::Operation *op);

} // namespace tilefuzz::compiler
