// Keeps conversions out of shared memory, above all the one from a dot's result
// to the next dot's left operand.
//
// It runs twice. Before there are layouts it arranges that such conversions
// stay within their warps, and afterwards it marks all those that do.

#include "compiler/passes/Passes.h"
#include "compiler/passes/Scratch.h"

#include <llvm/ADT/SetVector.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_CONVERTINREGISTERSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// A shuffle moves one element, and a trip through shared memory may move
/// several. Up to this many cost less than its barrier.
constexpr uint32_t freeShuffles = 8;

/// The dots on the tensor cores from which elementwise ops make `tile`.
SmallVector<DotOp> dotsBehind(Value tile) {
  SmallVector<DotOp> dots;
  llvm::SetVector<Value> sources;
  sources.insert(tile);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next].getDefiningOp();
    if (auto dot = dyn_cast_if_present<DotOp>(op); dot && dot.getMma())
      dots.push_back(dot);
    else if (op && op->hasTrait<OpTrait::Elementwise>())
      sources.insert_range(llvm::make_filter_range(op->getOperands(), isTile));
  }
  return dots;
}

/// A warp needs whole rows of a left operand. So both dots of a chain divide
/// their rows among the warps, if there are enough.
void alignChain(DotOp second) {
  unsigned warps = second->getParentOfType<KernelOp>().getWarps();
  if (!second.getMma() || hasLayout(second.getType()) ||
      second.getBatch() * second.getM() < mmaRows * warps)
    return;
  for (DotOp first : dotsBehind(second.getA())) {
    first.setByRows(true);
    second.setByRows(true);
  }
}

bool suitsShuffles(ConvertLayoutOp op) {
  Layout from = layoutOf(op.getSource().getType()), to = layoutOf(op.getType());
  if (from.threads() == to.threads() ||
      isa<PointerType>(op.getType().getElementType()))
    return false;
  for (auto [held, wanted] :
       llvm::zip_equal(from.warps.images, to.warps.images))
    if (held != 0 && held != wanted)
      return false;
  uint32_t choices = 1U << llvm::popcount(undecidedRegisters(from, to));
  return choices <= 2 || choices * to.registers.size() <= freeShuffles;
}

void convertInRegisters(KernelOp kernel) {
  kernel.walk(alignChain);
  kernel.walk([](ConvertLayoutOp op) { op.setInWarp(suitsShuffles(op)); });
}

struct ConvertInRegisters
    : impl::ConvertInRegistersPassBase<ConvertInRegisters> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      convertInRegisters(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
