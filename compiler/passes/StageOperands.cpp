// Takes the operands of the tensor cores through swizzled buffers, from which
// `ldmatrix` can read them.

#include "compiler/passes/Buffers.h"
#include "compiler/passes/Passes.h"
#include "compiler/passes/Scratch.h"

#include <llvm/ADT/SetVector.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_STAGEOPERANDSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// The conversion through shared memory of which `operand` is a view, if any.
ConvertLayoutOp conversionBehind(Value operand) {
  while (auto view = operand.getDefiningOp<ViewOpInterface>())
    operand = view->getOperand(0);
  auto convert = operand.getDefiningOp<ConvertLayoutOp>();
  return convert && scratchBytes(convert) > 0 ? convert : nullptr;
}

/// A tile is written where it is made, so a loop need only read it.
WriteSharedOp stage(Value tile) {
  ImplicitLocOpBuilder builder(tile.getLoc(), tile.getContext());
  builder.setInsertionPointAfterValue(tile);
  Value buffer =
      AllocateOp::create(builder, bufferFor(tile.getType(), 1), IntegerAttr());
  return WriteSharedOp::create(builder, buffer, tile, slotsFor(tile.getType()));
}

void stageOperands(KernelOp kernel) {
  llvm::SetVector<ConvertLayoutOp> conversions;
  kernel.walk([&](DotOp dot) {
    for (Value operand : dot->getOperands().take_front(dot.getMma() ? 2 : 0))
      if (ConvertLayoutOp convert = conversionBehind(operand))
        conversions.insert(convert);
  });
  int64_t room = roomForBuffers(kernel);
  DenseMap<Value, WriteSharedOp> writes;
  for (ConvertLayoutOp convert : conversions) {
    Value tile = convert.getSource();
    WriteSharedOp &write = writes[tile];
    if (!write) {
      int64_t bytes = bytesOf(bufferFor(tile.getType(), 1));
      if (bytes > room)
        continue;
      room -= bytes;
      write = stage(tile);
    }
    OpBuilder builder(convert);
    convert.replaceAllUsesWith(
        ReadSharedOp::create(builder, convert.getLoc(), convert.getType(),
                             write.getBuffer(), Value(), write.getSlotsAttr())
            .getResult());
    convert.erase();
  }
}

struct StageOperands : impl::StageOperandsPassBase<StageOperands> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      stageOperands(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
