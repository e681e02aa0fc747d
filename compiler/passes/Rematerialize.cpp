// Replaces conversions of cheap tiles by the same ops in the new layout.

#include "compiler/analysis/Flow.h"
#include "compiler/passes/Passes.h"

#include <llvm/ADT/SetVector.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_REMATERIALIZEPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// The type in which the copy of `op` with the type `result` needs `operand`.
Type operandType(Operation *op, Type result, Value operand) {
  Layout layout = layoutOf(result);
  if (auto view = dyn_cast<ViewOpInterface>(op))
    layout = layout.then(view.getSourceMap());
  return withLayout(operand.getType(), layout);
}

/// Each user that is not rebuilt itself gets copies with no conversion among
/// them, and then the originals are dead.
class Rebuilder {
public:
  explicit Rebuilder(KernelOp kernel) : rebuildable(findRebuildable(kernel)) {
    SmallVector<Operation *> ops;
    kernel.walk([&](Operation *op) { ops.push_back(op); });
    for (Operation *op : llvm::reverse(ops))
      demandOperands(op);
    for (Operation *op : ops)
      rebuild(op);
  }

private:
  DenseSet<Value> rebuildable;
  DenseMap<Value, llvm::SmallSetVector<Type, 2>> wanted;
  DenseMap<std::pair<Value, Type>, Value> copies;

  bool isRebuilt(Operation *op) const {
    return op->getNumResults() == 1 && rebuildable.contains(op->getResult(0));
  }

  void demandOperands(Operation *op) {
    for (Value operand : op->getOperands()) {
      if (!rebuildable.contains(operand))
        continue;
      if (!isRebuilt(op))
        wanted[operand].insert(operand.getType());
      else
        for (Type type : wanted.lookup(op->getResult(0)))
          wanted[operand].insert(operandType(op, type, operand));
    }
  }

  void rebuild(Operation *op) {
    if (isRebuilt(op)) {
      for (Type type : wanted.lookup(op->getResult(0))) {
        Value copy = copyOf(op, type);
        copies[{op->getResult(0), type}] = copy;
      }
      return;
    }
    for (OpOperand &use : op->getOpOperands())
      if (rebuildable.contains(use.get()))
        use.set(copies.at({use.get(), use.get().getType()}));
  }

  /// It stands beside the original, so it can serve the same users.
  Value copyOf(Operation *op, Type type) {
    if (isa<ConvertLayoutOp>(op))
      return copies.at({op->getOperand(0), type});
    Operation *copy = OpBuilder(op).clone(*op);
    for (OpOperand &use : copy->getOpOperands())
      if (isTile(use.get()))
        use.set(copies.at({use.get(), operandType(op, type, use.get())}));
    retype(copy->getResult(0), type);
    return copy->getResult(0);
  }
};

void rematerialize(KernelOp kernel) {
  Rebuilder rebuilt(kernel);
  eraseDeadCode(kernel);
}

struct Rematerialize : impl::RematerializePassBase<Rematerialize> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      rematerialize(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
