// Puts on the tensor cores the dots that fill an instruction.

#include "compiler/passes/Passes.h"

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_USETENSORCORESPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// Where they have no fp8, or the product is too shallow for it, f16 holds each
/// of its values.
void useTensorCores(DotOp op) {
  Type operand = op.getOperandElementType();
  Type f16 = Float16Type::get(op.getContext());
  if (isFp8(operand) && !op.fitsMma(operand) && op.fitsMma(f16)) {
    OpBuilder builder(op);
    for (OpOperand &factor : op->getOpOperands().take_front(2))
      factor.set(CastOp::create(builder, op.getLoc(),
                                withElement(factor.get().getType(), f16),
                                factor.get(), RoundingAttr()));
  }
  op.setMma(op.fitsMma(op.getOperandElementType()));
}

struct UseTensorCores : impl::UseTensorCoresPassBase<UseTensorCores> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      kernel.walk(useTensorCores);
  }
};

} // namespace
} // namespace tilefuzz::compiler
