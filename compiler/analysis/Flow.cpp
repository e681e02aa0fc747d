// Follows values back to their sources.

#include "compiler/analysis/Flow.h"

#include <llvm/ADT/SetVector.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

SmallVector<Value> sourcesOfArgument(BlockArgument argument) {
  unsigned index = argument.getArgNumber();
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto loop = dyn_cast<scf::ForOp>(owner); loop && index > 0)
    return {loop.getInitArgs()[index - 1], loop.getYieldedValues()[index - 1]};
  auto loop = dyn_cast<scf::WhileOp>(owner);
  if (!loop)
    return {};
  if (argument.getOwner() == loop.getAfterBody())
    return {loop.getConditionOp().getArgs()[index]};
  return {loop.getInits()[index], loop.getYieldOp().getOperand(index)};
}

SmallVector<Value> sourcesOfResult(OpResult result) {
  unsigned index = result.getResultNumber();
  Operation *owner = result.getOwner();
  if (auto loop = dyn_cast<scf::ForOp>(owner))
    return {loop.getRegionIterArg(index)};
  if (auto loop = dyn_cast<scf::WhileOp>(owner))
    return {loop.getAfterArguments()[index]};
  if (auto branch = dyn_cast<scf::IfOp>(owner))
    return {branch.thenYield().getOperand(index),
            branch.elseYield().getOperand(index)};
  return owner->getOperands();
}

bool isCheap(Operation *op) {
  if (op->hasTrait<OpTrait::Elementwise>())
    return !isa<math::MathDialect>(op->getDialect()) &&
           !isa<arith::DivFOp, arith::RemFOp>(op);
  return isa<arith::ConstantOp, RangeOp, SplatOp, ViewOpInterface,
             ConvertLayoutOp>(op);
}

llvm::SetVector<Value> findLive(KernelOp kernel) {
  llvm::SetVector<Value> live;
  kernel.walk([&](Operation *op) {
    bool endsFor = isa<scf::YieldOp>(op) && isa<scf::ForOp>(op->getParentOp());
    if (isa<scf::ForOp>(op))
      live.insert_range(op->getOperands().take_front(3));
    else if (isControlFlow(op) || (op->getNumResults() == 0 && !endsFor))
      live.insert_range(op->getOperands());
  });
  for (size_t next = 0; next < live.size(); ++next)
    live.insert_range(sourcesOf(live[next]));
  return live;
}

/// Puts a loop that carries less in the place of `loop`.
void dropCarried(scf::ForOp loop, const llvm::BitVector &dropped) {
  SmallVector<Value> inits, results;
  llvm::BitVector arguments(dropped.size() + 1);
  for (unsigned index = 0; index < dropped.size(); ++index) {
    arguments[index + 1] = dropped[index];
    if (dropped[index])
      continue;
    inits.push_back(loop.getInitArgs()[index]);
    results.push_back(loop.getResult(index));
  }
  OpBuilder builder(loop);
  auto smaller =
      scf::ForOp::create(builder, loop.getLoc(), loop.getLowerBound(),
                         loop.getUpperBound(), loop.getStep(), inits);
  smaller->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  smaller.getRegion().takeBody(loop.getRegion());
  smaller.getBody()->getTerminator()->eraseOperands(dropped);
  smaller.getBody()->eraseArguments(arguments);
  for (auto [old, kept] : llvm::zip_equal(results, smaller.getResults()))
    old.replaceAllUsesWith(kept);
  loop.erase();
}

} // namespace

bool isControlFlow(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp>(op);
}

ValueRange carriedArguments(Block &block) {
  return block.getArguments().drop_front(
      isa<scf::ForOp>(block.getParentOp()) ? 1 : 0);
}

SmallVector<Value> sourcesOf(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return sourcesOfArgument(argument);
  return sourcesOfResult(cast<OpResult>(value));
}

DenseSet<Value> findRebuildable(KernelOp kernel) {
  DenseSet<Value> found;
  kernel.walk([&](Operation *op) {
    if (op->getNumResults() == 1 && isTile(op->getResult(0)) && isCheap(op) &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return !isTile(operand) || found.contains(operand);
        }))
      found.insert(op->getResult(0));
  });
  return found;
}

void eraseDeadCode(KernelOp kernel) {
  llvm::SetVector<Value> live = findLive(kernel);
  auto isDead = [&](Value value) { return !live.contains(value); };
  SmallVector<std::pair<scf::ForOp, llvm::BitVector>> loops;
  kernel.walk([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      llvm::BitVector dropped(loop.getNumResults());
      for (auto [index, carried] : llvm::enumerate(loop.getRegionIterArgs()))
        if (isDead(carried)) {
          dropped.set(index);
          carried.dropAllUses();
          loop.getResult(index).dropAllUses();
        }
      if (dropped.any())
        loops.emplace_back(loop, dropped);
    } else if (!isControlFlow(op) && op->getNumResults() > 0 &&
               llvm::all_of(op->getResults(), isDead)) {
      op->dropAllUses();
      op->erase();
    }
  });
  for (auto &[loop, dropped] : loops)
    dropCarried(loop, dropped);
}

} // namespace tilefuzz::compiler
