// Puts a barrier before each write that could overtake another thread's read.
//
// That is the only hazard between ops. Scratch is written and read within one
// op, which has its own barrier in between. In global memory a program may not
// touch what it has stored, but it may store over what it has loaded, and the
// thread that stores an element need not be the only one that loaded it.

#include "compiler/passes/Passes.h"
#include "compiler/passes/Scratch.h"

#include <llvm/ADT/SetVector.h>

#include <map>
#include <set>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_INSERTBARRIERSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// The values that control flow may pass to an argument of a loop's region.
SmallVector<Value> sourcesOf(BlockArgument argument) {
  unsigned index = argument.getArgNumber();
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto loop = dyn_cast<scf::ForOp>(owner))
    return {loop.getInitArgs()[index - 1], loop.getYieldedValues()[index - 1]};
  auto loop = cast<scf::WhileOp>(owner);
  if (argument.getOwner() == loop.getAfterBody())
    return {loop.getConditionOp().getArgs()[index]};
  return {loop.getInits()[index], loop.getYieldOp().getOperand(index)};
}

SmallVector<Value> sourcesOf(OpResult result) {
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

/// The numbers of the kernel's parameters that `pointers` may derive from.
std::set<unsigned> buffersOf(Value pointers) {
  std::set<unsigned> buffers;
  llvm::SetVector<Value> sources;
  sources.insert(pointers);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value value = sources[next];
    if (!isa<PointerType>(getElementTypeOrSelf(value)))
      continue;
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument)
      sources.insert_range(sourcesOf(cast<OpResult>(value)));
    else if (isa<KernelOp>(argument.getOwner()->getParentOp()))
      buffers.insert(argument.getArgNumber());
    else
      sources.insert_range(sourcesOf(argument));
  }
  return buffers;
}

/// What some thread may still be reading: all that was read since a barrier.
struct Reads {
  std::set<unsigned> buffers;
  std::set<Operation *> scratchUsers;

  void add(const Reads &more) {
    buffers.insert(more.buffers.begin(), more.buffers.end());
    scratchUsers.insert(more.scratchUsers.begin(), more.scratchUsers.end());
  }

  bool areOverwrittenBy(Operation *op) const {
    if (isa<StoreOp, AtomicOp>(op))
      return llvm::any_of(buffersOf(op->getOperand(0)), [&](unsigned buffer) {
        return buffers.contains(buffer);
      });
    std::optional<ScratchRange> written = scratchOf(op);
    return written && llvm::any_of(scratchUsers, [&](Operation *reader) {
             return written->overlaps(*scratchOf(reader));
           });
  }

  bool operator==(const Reads &) const = default;
};

Reads protect(Block &block, Reads pending);

/// For blocks that run one after the other, any number of times. Gives the
/// reads that may be pending whenever the first is about to run.
Reads protectCycle(ArrayRef<Block *> blocks, Reads pending) {
  while (true) {
    Reads joined = pending;
    for (Block *block : blocks)
      joined = protect(*block, std::move(joined));
    joined.add(pending);
    if (joined == pending)
      return pending;
    pending = std::move(joined);
  }
}

/// The loop is left from the end of its first region.
Reads protectWhile(scf::WhileOp loop, const Reads &pending) {
  Block *test = loop.getBeforeBody();
  return protect(*test, protectCycle({test, loop.getAfterBody()}, pending));
}

/// All threads take the same side, so a barrier may stand within one.
Reads protectBranch(scf::IfOp branch, const Reads &pending) {
  Reads joined = protect(*branch.thenBlock(), pending);
  Block *otherwise = branch.elseBlock();
  joined.add(otherwise ? protect(*otherwise, pending) : pending);
  return joined;
}

/// Gives the reads that are pending at the end of `block`.
Reads protect(Block &block, Reads pending) {
  for (Operation &op : block) {
    if (pending.areOverwrittenBy(&op)) {
      OpBuilder builder(&op);
      BarrierOp::create(builder, op.getLoc());
      pending = {};
    }
    if (isa<BarrierOp>(op))
      pending = {};
    else if (scratchOf(&op))
      pending = {{}, {&op}};
    else if (auto load = dyn_cast<LoadOp>(op))
      pending.add({buffersOf(load.getPointers()), {}});
    else if (auto loop = dyn_cast<scf::ForOp>(op))
      pending = protectCycle({loop.getBody()}, pending);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      pending = protectWhile(loop, pending);
    else if (auto branch = dyn_cast<scf::IfOp>(op))
      pending = protectBranch(branch, pending);
  }
  return pending;
}

struct InsertBarriers : impl::InsertBarriersPassBase<InsertBarriers> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      protect(*kernel.getBody(), {});
  }
};

} // namespace
} // namespace tilefuzz::compiler
