// Moves out of each loop what is the same on every trip.

#include "compiler/passes/Passes.h"

#include <mlir/IR/Matchers.h>
#include <mlir/Transforms/LoopInvariantCodeMotionUtils.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_HOISTINVARIANTSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// A loop that runs no times must read nothing.
void guard(LoadOp load, scf::ForOp loop) {
  ImplicitLocOpBuilder builder(load.getLoc(), load);
  Value mask = builder.createOrFold<arith::CmpIOp>(
      arith::CmpIPredicate::slt, loop.getLowerBound(), loop.getUpperBound());
  if (matchPattern(mask, m_One()))
    return;
  if (isTile(load))
    mask = SplatOp::create(builder, maskOf(load.getType()), mask);
  if (load.getMask())
    mask = arith::AndIOp::create(builder, mask, load.getMask());
  load.getMaskMutable().assign(mask);
}

/// The language lets nothing write what two trips load, so no store is in the
/// way.
bool hoistLoads(scf::ForOp loop) {
  auto isInvariant = [&](Value value) {
    return loop.isDefinedOutsideOfLoop(value);
  };
  bool changed = false;
  for (LoadOp load : llvm::make_early_inc_range(loop.getOps<LoadOp>()))
    if (llvm::all_of(load->getOperands(), isInvariant)) {
      load->moveBefore(loop);
      guard(load, loop);
      changed = true;
    }
  return changed;
}

/// A loop within a loop that runs no times may be as long as it likes, so it
/// stays where it is.
bool isBrief(Operation *op) {
  return !op->walk([](LoopLikeOpInterface) {
              return WalkResult::interrupt();
            }).wasInterrupted();
}

void hoistPureOps(LoopLikeOpInterface loop) {
  moveLoopInvariantCode(
      loop.getLoopRegions(),
      [&](Value value, Region *) { return loop.isDefinedOutsideOfLoop(value); },
      [](Operation *op, Region *) { return isPure(op) && isBrief(op); },
      [&](Operation *op, Region *) { loop.moveOutOfLoop(op); });
}

/// Inner loops come first, so an op can leave several.
void hoist(KernelOp kernel) {
  kernel.walk([](LoopLikeOpInterface loop) {
    auto counted = dyn_cast<scf::ForOp>(loop.getOperation());
    do
      hoistPureOps(loop);
    while (counted && hoistLoads(counted));
  });
}

struct HoistInvariants : impl::HoistInvariantsPassBase<HoistInvariants> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      hoist(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
