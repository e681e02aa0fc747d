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

/// The numbers of the kernel's parameters that `pointers` may derive from.
std::set<unsigned> buffersOf(Value pointers) {
  std::set<unsigned> buffers;
  llvm::SetVector<Value> sources;
  sources.insert(pointers);
  auto addCarried = [&](scf::ForOp loop, unsigned index) {
    sources.insert(loop.getInitArgs()[index]);
    sources.insert(loop.getYieldedValues()[index]);
  };
  for (size_t next = 0; next < sources.size(); ++next) {
    Value value = sources[next];
    if (!isa<PointerType>(getElementTypeOrSelf(value)))
      continue;
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      if (auto loop = dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp()))
        addCarried(loop, argument.getArgNumber() - 1);
      else
        buffers.insert(argument.getArgNumber());
    } else if (auto loop = value.getDefiningOp<scf::ForOp>()) {
      addCarried(loop, cast<OpResult>(value).getResultNumber());
    } else {
      sources.insert_range(value.getDefiningOp()->getOperands());
    }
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
    if (auto store = dyn_cast<StoreOp>(op))
      return llvm::any_of(buffersOf(store.getPointers()), [&](unsigned buffer) {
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

/// The body follows the code before the loop, and itself. So does the code
/// after the loop, which may run no times.
Reads protectLoop(scf::ForOp loop, Reads pending) {
  while (true) {
    Reads joined = protect(*loop.getBody(), pending);
    joined.add(pending);
    if (joined == pending)
      return pending;
    pending = std::move(joined);
  }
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
      pending = protectLoop(loop, std::move(pending));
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
