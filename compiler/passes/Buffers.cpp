// Sizes buffers, and chooses their slots.

#include "compiler/passes/Buffers.h"

#include "compiler/layout/Slots.h"

using namespace mlir;

namespace tilefuzz::compiler {

BufferType bufferFor(Type tile, unsigned copies) {
  return BufferType::get(tile.getContext(),
                         cast<RankedTensorType>(tile).dropEncoding(), copies);
}

int32_t bytesOf(BufferType buffer) {
  RankedTensorType tile = buffer.getTile();
  return llvm::alignTo(buffer.getCopies() * tile.getNumElements() *
                           elementBytes(tile),
                       widestAccess);
}

int64_t roomForBuffers(KernelOp kernel) {
  int64_t room = kernel.getGpu().sharedBytes(), scratch = comfortableBytes;
  kernel.walk([&](AllocateOp op) {
    if (!op->use_empty())
      room -= bytesOf(op.getType());
  });
  kernel.walk([&](DotOp op) {
    scratch = std::max<int64_t>(scratch,
                                llvm::alignTo(scratchBytes(op), widestAccess));
  });
  return room - scratch;
}

/// The fastest axis is the one along which a thread's first two registers are
/// neighbours, or else its first two lanes, or else the last.
DenseI32ArrayAttr slotsFor(Type tile) {
  Layout layout = layoutOf(tile);
  ArrayRef<int64_t> shape = shapeOf(tile);
  SmallVector<int64_t> strides = rowMajorStrides(shape);
  unsigned fastest = shape.size() - 1;
  for (uint32_t step : {layout.lanes(1), layout.registers(1)})
    for (unsigned axis = 0; axis < shape.size(); ++axis)
      if (shape[axis] > 1 && strides[axis] == step)
        fastest = axis;
  return imagesOf(tile.getContext(),
                  swizzledSlots(shape, fastest, elementBytes(tile)));
}

Layout placedLayout(Type tile, ArrayRef<int32_t> slots) {
  return layoutOf(tile).then(mapOf(slots));
}

ScratchRange rangeOf(Value buffer) {
  auto op = buffer.getDefiningOp<AllocateOp>();
  std::optional<uint32_t> offset = op.getOffset();
  assert(offset && "shared memory must be allocated first");
  return {int32_t(*offset), int32_t(*offset) + bytesOf(op.getType())};
}

} // namespace tilefuzz::compiler
