// Chooses the layout of each access to memory, so that neighbouring threads
// touch neighbouring addresses, in runs that one instruction can move.

#include "compiler/analysis/Regularity.h"
#include "compiler/passes/LayoutRules.h"
#include "compiler/passes/Passes.h"

#include <map>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_COALESCEPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// The bits of an element's index, from the one whose addresses are nearest.
using Order = SmallVector<uint32_t, 8>;

/// The contiguous run, then the rest of the axis in which it ends.
Order orderOf(Value pointers, const Regularity &addresses) {
  Order order = addresses.run();
  ArrayRef<int64_t> shape = shapeOf(pointers);
  uint32_t left =
      ((1U << addresses.steps.size()) - 1) ^ LinearMap { order }.reach();
  for (unsigned axis = 0; axis < shape.size(); ++axis)
    if (uint32_t line = axisBits(shape, axis);
        !order.empty() && (order.back() & line)) {
      order.append(bitsOf(left & line));
      left &= ~line;
    }
  order.append(bitsOf(left));
  return order;
}

unsigned vectorWidth(Operation *op, const RegularityAnalysis &analysis,
                     const Order &order) {
  if (auto load = dyn_cast<LoadOp>(op))
    return analysis.vectorWidth(load.getPointers(), load.getMask(), order);
  if (auto store = dyn_cast<StoreOp>(op))
    return analysis.vectorWidth(store.getPointers(), store.getMask(), order);
  return 1;
}

/// Accesses with one order all take the longest run that any of them can use,
/// so that nothing is converted between them.
void coalesce(KernelOp kernel) {
  RegularityAnalysis analysis(kernel);
  SmallVector<std::pair<Operation *, Order>> accesses;
  std::map<Order, unsigned> runs;
  kernel.walk([&](Operation *op) {
    if (!isAccess(op) || !isTile(op->getOperand(0)))
      return;
    Order order = orderOf(op->getOperand(0), analysis.of(op->getOperand(0)));
    runs[order] = std::max(runs[order], vectorWidth(op, analysis, order));
    accesses.emplace_back(op, order);
  });
  for (auto &[op, order] : accesses)
    op->setDiscardableAttr(
        coalescedAttribute,
        TypeAttr::get(
            withLayout(op->getOperand(0).getType(),
                       orderedLayout(order, runs[order], kernel.getWarps()))));
}

struct Coalesce : impl::CoalescePassBase<Coalesce> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      coalesce(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
