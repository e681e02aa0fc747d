// The sizes, slots and places of buffers in shared memory.

#pragma once

#include "compiler/passes/Scratch.h"

namespace tilefuzz::compiler {

/// A launch that needs more must opt in. Only a very tall or wide dot by FMA
/// has more scratch.
inline constexpr int32_t comfortableBytes = 48 * 1024;

BufferType bufferFor(mlir::Type tile, unsigned copies);
/// Padded, so that whatever comes next is aligned for any access.
int32_t bytesOf(BufferType buffer);
/// What is left for more buffers, even if none shares its bytes with another.
int64_t roomForBuffers(KernelOp kernel);

/// Swizzled slots that keep together the runs that a thread holds of `tile`.
mlir::DenseI32ArrayAttr slotsFor(mlir::Type tile);
/// The layout of `tile`, with each map followed by `slots`.
Layout placedLayout(mlir::Type tile, llvm::ArrayRef<int32_t> slots);

/// The bytes that were allocated to a buffer.
ScratchRange rangeOf(mlir::Value buffer);

} // namespace tilefuzz::compiler
