// Puts a barrier between two accesses whose order matters, and that different
// threads may make.
//
// In shared memory that is any two of the same bytes, of which one is a write.
// An op with scratch has its own barrier between writing and reading it. An
// asynchronous copy must not overtake a read, but counts as written only once
// it has been waited for. In global memory a program may not touch what it has
// stored, but it may store over what it has loaded, and the thread that stores
// an element need not be the only one that loaded it.

#include "compiler/analysis/Flow.h"
#include "compiler/passes/Buffers.h"
#include "compiler/passes/Passes.h"

#include <llvm/ADT/SetVector.h>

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
  for (size_t next = 0; next < sources.size(); ++next) {
    Value value = sources[next];
    if (!isa<PointerType>(getElementTypeOrSelf(value)))
      continue;
    auto argument = dyn_cast<BlockArgument>(value);
    if (argument && isa<KernelOp>(argument.getOwner()->getParentOp()))
      buffers.insert(argument.getArgNumber());
    sources.insert_range(sourcesOf(value));
  }
  return buffers;
}

bool overlaps(const std::set<ScratchRange> &ranges, ScratchRange range) {
  return llvm::any_of(
      ranges, [&](ScratchRange other) { return range.overlaps(other); });
}

/// What some thread may still be doing: all that was done since a barrier.
struct Accesses {
  /// Of the kernel's parameters.
  std::set<unsigned> loaded;
  std::set<ScratchRange> read, written;

  void add(const Accesses &more) {
    loaded.insert(more.loaded.begin(), more.loaded.end());
    read.insert(more.read.begin(), more.read.end());
    written.insert(more.written.begin(), more.written.end());
  }

  bool conflictWith(Operation *op) const {
    if (isa<StoreOp, AtomicOp>(op))
      return llvm::any_of(buffersOf(op->getOperand(0)), [&](unsigned buffer) {
        return loaded.contains(buffer);
      });
    if (auto reader = dyn_cast<ReadSharedOp>(op))
      return overlaps(written, rangeOf(reader.getBuffer()));
    std::optional<ScratchRange> target = scratchOf(op);
    if (isa<WriteSharedOp, CopyAsyncOp>(op))
      target = rangeOf(op->getOperand(0));
    return target && (overlaps(read, *target) || overlaps(written, *target));
  }

  /// For an op without a body.
  void record(Operation *op) {
    if (isa<BarrierOp>(op))
      *this = {};
    else if (std::optional<ScratchRange> scratch = scratchOf(op))
      *this = {.read = {*scratch}};
    else if (auto load = dyn_cast<LoadOp>(op))
      loaded.merge(buffersOf(load.getPointers()));
    else if (auto reader = dyn_cast<ReadSharedOp>(op))
      read.insert(rangeOf(reader.getBuffer()));
    else if (auto writer = dyn_cast<WriteSharedOp>(op))
      written.insert(rangeOf(writer.getBuffer()));
    else if (auto wait = dyn_cast<WaitCopiesOp>(op))
      for (Value buffer : wait.getBuffers())
        written.insert(rangeOf(buffer));
  }

  bool operator==(const Accesses &) const = default;
};

Accesses protect(Block &block, Accesses pending);

/// For blocks that run one after the other, any number of times. Gives the
/// accesses that may be pending whenever the first is about to run.
Accesses protectCycle(ArrayRef<Block *> blocks, Accesses pending) {
  while (true) {
    Accesses joined = pending;
    for (Block *block : blocks)
      joined = protect(*block, std::move(joined));
    joined.add(pending);
    if (joined == pending)
      return pending;
    pending = std::move(joined);
  }
}

/// The loop is left from the end of its first region.
Accesses protectWhile(scf::WhileOp loop, const Accesses &pending) {
  Block *test = loop.getBeforeBody();
  return protect(*test, protectCycle({test, loop.getAfterBody()}, pending));
}

/// All threads take the same side, so a barrier may stand within one.
Accesses protectBranch(scf::IfOp branch, const Accesses &pending) {
  Accesses joined = protect(*branch.thenBlock(), pending);
  Block *otherwise = branch.elseBlock();
  joined.add(otherwise ? protect(*otherwise, pending) : pending);
  return joined;
}

/// Gives the accesses that are pending at the end of `block`.
Accesses protect(Block &block, Accesses pending) {
  for (Operation &op : block) {
    if (pending.conflictWith(&op)) {
      OpBuilder builder(&op);
      BarrierOp::create(builder, op.getLoc());
      pending = {};
    }
    if (auto loop = dyn_cast<scf::ForOp>(op))
      pending = protectCycle({loop.getBody()}, pending);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      pending = protectWhile(loop, pending);
    else if (auto branch = dyn_cast<scf::IfOp>(op))
      pending = protectBranch(branch, pending);
    else
      pending.record(&op);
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
