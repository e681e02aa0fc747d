// Gives each buffer bytes of its own, and places each op's scratch after them.

#include "compiler/passes/Buffers.h"
#include "compiler/passes/Passes.h"

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_ALLOCATESHAREDPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// Scratch is dead once its op is done, so any place is correct. One beside the
/// previous op's needs no barrier in between.
ScratchRange placeAfter(ScratchRange previous, int32_t bytes) {
  bool fitsBefore = bytes <= previous.begin;
  bool fitsAfter = previous.end + bytes <= comfortableBytes;
  int32_t begin = !fitsBefore && fitsAfter ? previous.end : 0;
  return {begin, begin + bytes};
}

void allocate(KernelOp kernel) {
  int32_t buffers = 0, scratch = 0;
  kernel.walk([&](AllocateOp op) {
    op.setOffset(buffers);
    buffers += bytesOf(op.getType());
  });
  ScratchRange range;
  kernel.walk([&](Operation *op) {
    if (uint32_t bytes = scratchBytes(op)) {
      range = placeAfter(range, llvm::alignTo(bytes, widestAccess));
      setScratch(op, {buffers + range.begin, buffers + range.end});
      scratch = std::max(scratch, range.end);
    }
  });
  kernel.setSharedBytes(buffers + scratch);
}

struct AllocateShared : impl::AllocateSharedPassBase<AllocateShared> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      allocate(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
