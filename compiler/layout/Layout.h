// Layouts: which register of which thread holds which element of a tile.
//
// Number the elements of a tile in row-major order. Extents are powers of two,
// so an element's index is its coordinates written side by side in binary: in
// an 8x16 tile, (row, column) is the seven bits rrrcccc. Registers, lanes and
// warps are numbered in binary too. A layout gives, for each bit of those three
// numbers, the bits of the index that it flips:
//
//   index = registers(register) ^ lanes(lane) ^ warps(warp)
//
// Every arrangement that the compiler uses is a choice of those images. For the
// 8x16 tile on two warps:
//
//                registers   lanes               warps
//   blocked      1           2, 4, 8, 16, 32     64
//
// A thread holds two neighbours, eight lanes cover a row, and the second warp
// starts at row 4. Register 1 of lane 9 (bits 0 and 3) in warp 1 holds element
// 1 ^ (2 ^ 16) ^ 64 = 83, which is row 5, column 3.
//
// An op that moves indices around is a linear map as well, so the layout in
// which it costs nothing is found by putting each image through that map:
//
//                registers   lanes               warps
//   transposed   8           16, 32, 64, 1, 2    4        rrrcccc -> ccccrrr
//   row sums     (none)      0, 0, 0, 1, 2       4        rrrcccc -> rrr
//
// An image of 0 means that the bit makes no difference: eight lanes hold copies
// of each row's sum. Of the threads that share an element, the one whose
// ignored bits are all clear is its owner, and it alone stores it. Tiles
// smaller than the block are the same case. The row sums' layout is also the
// one from which an 8x1 tile is broadcast to the blocked 8x16 without moving.
//
// The tensor cores' fixed arrangements are three more rows of such a table: see
// `mmaLayouts`.
//
// The alternative is a kind of layout for each purpose (blocked, slice of,
// operand of), which needs code for each pair of kinds. Here one routine
// converts any layout to any other, and two layouts that put every element in
// the same place are equal, however they were made.

#pragma once

#include "compiler/layout/LinearMap.h"

namespace tilefuzz::compiler {

inline constexpr unsigned laneBits = 5;
inline constexpr unsigned warpSize = 1U << laneBits;
/// In bytes: the most that a thread moves at once, and the least of `cp.async`.
inline constexpr unsigned widestAccess = 16, narrowestAsyncCopy = 4;

struct Layout {
  LinearMap registers, lanes, warps;

  /// From the thread's number in the block: the lane bits, then the warp bits.
  LinearMap threads() const;
  /// The index bits that some register or thread sets.
  uint32_t reach() const;
  /// Where `map(index)` lies if nothing moves. Registers that would repeat
  /// others are dropped.
  Layout then(const LinearMap &map) const;
  /// What is left when these bits of the index no longer make a difference.
  Layout without(uint32_t bits) const;
  /// The layout of pairs along a new last axis, each pair in neighbouring
  /// registers of the thread that held its halves.
  Layout paired() const;
  /// Undoes `paired`.
  Layout unpaired() const;
  /// Whether each bit of an index below `elements` is the image of exactly one
  /// bit, all other images are 0, and no register repeats another.
  bool distributes(int64_t elements, unsigned warpCount) const;

  bool operator==(const Layout &) const = default;
};

/// A thread holds `run` elements in a row, if there are enough for that, and
/// neighbouring threads hold neighbouring runs. `order` has each bit of the
/// index once, and starts with the one that tells neighbours apart.
Layout orderedLayout(llvm::ArrayRef<uint32_t> order, int64_t run,
                     unsigned warpCount);
/// The layout to start from: row-major, in runs of up to four.
Layout blockedLayout(int64_t elements, unsigned warpCount);

/// The shape of the widest `mma.sync`. It takes 32 bytes of each row of A.
inline constexpr int64_t mmaRows = 16, mmaColumns = 8;
constexpr int64_t mmaDepth(unsigned operandBytes) { return 32 / operandBytes; }

/// A batch of [m, k] by [k, n] products, no smaller than one instruction.
struct MmaShape {
  int64_t batch, m, n, k;
  unsigned operandBytes;
};

/// The first 16, 8 and 16 bytes of a thread's registers are one instruction's
/// fragments, in its order. Each further run of that many is another's.
struct MmaLayouts {
  Layout a, b, accumulator;
};

/// With `byRows`, warps share a row only when each has no more than one
/// instruction's rows. Until then a result can be the next product's A without
/// leaving its warps.
MmaLayouts mmaLayouts(const MmaShape &shape, unsigned warpCount,
                      bool byRows = false);

/// How far the index of a row-major tile moves with each coordinate.
llvm::SmallVector<int64_t> rowMajorStrides(llvm::ArrayRef<int64_t> shape);
/// The bits of a row-major index that hold the coordinate on `axis`.
uint32_t axisBits(llvm::ArrayRef<int64_t> shape, unsigned axis);

} // namespace tilefuzz::compiler
