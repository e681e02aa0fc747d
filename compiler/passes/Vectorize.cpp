// Finds how many registers each instruction of a load or a store can move.

#include "compiler/analysis/Regularity.h"
#include "compiler/passes/Passes.h"

#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_VECTORIZEPASS
#include "compiler/passes/Passes.h.inc"

namespace {

void vectorize(KernelOp kernel) {
  RegularityAnalysis analysis(kernel);
  kernel.walk([&](Operation *any) {
    TypeSwitch<Operation *>(any).Case<LoadOp, StoreOp>([&](auto op) {
      if (isTile(op.getPointers()))
        op.setVector(analysis.vectorWidth(
            op.getPointers(), op.getMask(),
            layoutOf(op.getPointers().getType()).registers.images));
    });
  });
}

struct Vectorize : impl::VectorizePassBase<Vectorize> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      vectorize(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
