// Places each op's scratch space in shared memory.

#include "compiler/passes/Passes.h"
#include "compiler/passes/Scratch.h"

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_ALLOCATESHAREDPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// The widest access that LLVM may make of neighbouring ones.
constexpr int32_t alignment = 16;
/// A launch that needs more must opt in, which saving a barrier is not worth.
constexpr int32_t comfortableBytes = 48 * 1024;

/// Scratch is dead once its op is done, so any place is correct. One beside the
/// previous op's needs no barrier in between.
ScratchRange placeAfter(ScratchRange previous, int32_t bytes) {
  bool fitsBefore = bytes <= previous.begin;
  bool fitsAfter = previous.end + bytes <= comfortableBytes;
  int32_t begin = !fitsBefore && fitsAfter ? previous.end : 0;
  return {begin, begin + bytes};
}

struct AllocateShared : impl::AllocateSharedPassBase<AllocateShared> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>()) {
      ScratchRange range;
      int32_t total = 0;
      kernel.walk([&](Operation *op) {
        if (uint32_t bytes = scratchBytes(op)) {
          range = placeAfter(range, llvm::alignTo(bytes, alignment));
          setScratch(op, range);
          total = std::max(total, range.end);
        }
      });
      kernel.setSharedBytes(total);
    }
  }
};

} // namespace
} // namespace tilefuzz::compiler
