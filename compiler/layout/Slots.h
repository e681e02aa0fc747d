// Where the elements of a tile lie in shared memory, and how threads can reach
// many of them at once.
//
// A tile's slots are a linear map from an element's index to its place. Shared
// memory serves 128 bytes at a time, one word from each of 32 banks. `ldmatrix`
// reads 16 bytes from each of eight rows, and if rows are 128 bytes long, those
// all lie in the same banks. A swizzle moves them apart: it adds the row's low
// bits, without carries, to the number of the 16-byte chunk within the row.
//
//   f16[8, 64]    columns: 1 2 4  8 16 32    rows: 64    128    256
//   row-major              1 2 4  8 16 32          64    128    256
//   swizzled               1 2 4  8 16 32          64^8  128^16 256^32

#pragma once

#include "compiler/layout/Layout.h"

namespace tilefuzz::compiler {

/// Lines along `fastestAxis` are contiguous, but for the order of their chunks.
LinearMap swizzledSlots(llvm::ArrayRef<int64_t> shape, unsigned fastestAxis,
                        unsigned elementBytes);

/// The bits of a register's number that step through an aligned run of slots,
/// which one instruction can move. `placed` is a layout's maps, each followed
/// by the slots.
llvm::SmallVector<uint32_t, 8> runBits(const Layout &placed,
                                       unsigned elementBytes);

/// How `ldmatrix` can fill the registers of a layout.
struct MatrixRead {
  bool isTransposed;
  /// The bits of a register's number that tell apart the elements of one word,
  /// and then up to two that tell apart the matrices of one instruction.
  llvm::SmallVector<uint32_t, 8> registerBits;
  /// From a lane's number to the slot of the row whose address it gives.
  LinearMap rows;
};

std::optional<MatrixRead> planMatrixRead(const Layout &placed,
                                         unsigned elementBytes);

} // namespace tilefuzz::compiler
