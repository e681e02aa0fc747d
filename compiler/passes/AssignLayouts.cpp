// Gives each tile its first layout.

#include "compiler/passes/LayoutRules.h"
#include "compiler/passes/Passes.h"

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_ASSIGNLAYOUTSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

struct AssignLayouts : impl::AssignLayoutsPassBase<AssignLayouts> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      assignLayouts(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
