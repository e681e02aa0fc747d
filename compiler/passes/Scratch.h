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
  /// The settings of `roundBits`, from 0 up.
  llvm::SmallVector<uint32_t> rounds() const;
};

/// Moves elements from one layout to another that covers the same index bits.
struct Exchange {
  Layout from, to;
  /// Absent when each warp already holds what it needs.
  std::optional<Staging> staging;
  /// Index bits that depend on the thread, and that are inverted on the way.
  uint32_t flipped = 0;
};

/// Within a warp: the bits of a register's number in `from` that depend on
/// which thread of `to` wants the element.
uint32_t undecidedRegisters(const Layout &from, const Layout &to);

Exchange planExchange(ConvertLayoutOp op);
/// The step of a flip that crosses warps. It moves nothing if there is none.
Exchange planExchange(FlipOp op);

/// One step of a reduction or a scan: the totals so far whose indices differ
/// only in `bit` are combined. Indices are those of the operands.
struct CombiningStep {
  uint32_t bit;
  /// Comes first, and leaves each such pair within one warp.
  Exchange gathering;
};

std::vector<CombiningStep> planSteps(CombiningOpInterface op);

/// The source of a gather.
Staging planStaging(GatherOp op);

/// A dot by FMA stages `depth` columns of A, then as many rows of B, a round.
struct DotStaging {
  int64_t depth;
  Staging a, b;

  /// After A's slots, and aligned for the widest vector that B could have.
  uint32_t firstSlotOfB() const {
    return std::max(a.slotCount(), std::min(b.slotCount(), 16U));
  }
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
  auto operator<=>(const ScratchRange &) const = default;
};

void setScratch(mlir::Operation *op, ScratchRange range);
std::optional<ScratchRange> scratchOf(mlir::Operation *op);

} // namespace tilefuzz::compiler
