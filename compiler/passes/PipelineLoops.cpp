// Starts a loop's loads some trips before they are needed, with `cp.async`.
//
// With S stages, each load gets a ring of S copies in shared memory, and a
// second set of its address computations runs S - 1 trips ahead of the first:
//
//   for S - 1 turns:  copy the next trip's tiles; commit
//   for each trip:    wait until S - 2 groups are pending
//                     copy the next trip's tiles; commit
//                     the body, which reads this trip's copy
//
// A copy overwrites what the trip before has read, and the barrier that follows
// the wait serves for that too. Copies for trips beyond the last are switched
// off, so none is under way when the loop ends. The language lets no trip store
// what a later one loads.

#include "compiler/analysis/Flow.h"
#include "compiler/layout/Slots.h"
#include "compiler/passes/Buffers.h"
#include "compiler/passes/Passes.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/IR/IRMapping.h>
#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_PIPELINELOOPSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// What a loop computes for the addresses and masks of some of its loads.
struct Slice {
  DenseSet<Operation *> ops;
  /// The numbers of the carried values among it.
  llvm::SetVector<unsigned> carried;

  /// Fails if one of `values` depends on memory, or on anything costly.
  bool add(scf::ForOp loop, SmallVector<Value> values) {
    while (!values.empty()) {
      Value value = values.pop_back_val();
      if (!value || loop.isDefinedOutsideOfLoop(value) ||
          value == loop.getInductionVar())
        continue;
      Operation *op = value.getDefiningOp();
      if (!op) {
        unsigned index = cast<BlockArgument>(value).getArgNumber() - 1;
        if (carried.insert(index))
          values.push_back(loop.getYieldedValues()[index]);
      } else if (!isMemoryEffectFree(op) || op->getNumRegions() > 0 ||
                 isa<DotOp>(op)) {
        return false;
      } else if (ops.insert(op).second) {
        llvm::append_range(values, op->getOperands());
      }
    }
    return true;
  }
};

struct Prefetch {
  LoadOp load;
  /// Set if the load feeds a buffer, whose readers can read the ring instead.
  WriteSharedOp write;
  DenseI32ArrayAttr slots;
  unsigned vector;
  Value ring;
};

bool padsWithZeros(LoadOp load) {
  return !load.getOther() || matchPattern(load.getOther(), m_Zero()) ||
         matchPattern(load.getOther(), m_PosZeroFloat());
}

std::optional<Prefetch> planPrefetch(LoadOp load) {
  if (!isTile(load))
    return std::nullopt;
  Prefetch plan{load, {}, slotsFor(load.getType()), 1, {}};
  for (Operation *user : load->getUsers())
    if (isa<WriteSharedOp>(user) && padsWithZeros(load))
      plan.write = cast<WriteSharedOp>(user);
  if (plan.write)
    plan.slots = plan.write.getSlotsAttr();
  unsigned bytes = elementBytes(load.getType());
  for (uint32_t bit : runBits(placedLayout(load.getType(), plan.slots), bytes))
    if (bit == plan.vector && plan.vector < load.getVector())
      plan.vector *= 2;
    else
      break;
  if (plan.vector * bytes < narrowestAsyncCopy)
    return std::nullopt;
  return plan;
}

class Pipeliner {
public:
  Pipeliner(scf::ForOp loop, int stages)
      : loop(loop), stages(stages), builder(loop.getLoc(), loop) {}

  void run() {
    choose();
    if (prefetches.empty())
      return;
    for (Operation &op : *loop.getBody())
      if (slice.ops.contains(&op))
        ops.push_back(&op);
    for (Prefetch &each : prefetches)
      each.ring = AllocateOp::create(
          builder, bufferFor(each.load.getType(), stages), IntegerAttr());
    rewriteBody(emitPrologue());
  }

private:
  scf::ForOp loop;
  int stages;
  ImplicitLocOpBuilder builder;
  Slice slice;
  /// Those of the slice, in their order.
  SmallVector<Operation *> ops;
  SmallVector<Prefetch> prefetches;

  Value i32(int number) {
    return arith::ConstantOp::create(builder,
                                     builder.getI32IntegerAttr(number));
  }

  void choose() {
    int64_t room = roomForBuffers(loop->getParentOfType<KernelOp>());
    for (LoadOp load : loop.getOps<LoadOp>()) {
      std::optional<Prefetch> plan = planPrefetch(load);
      if (!plan)
        continue;
      int64_t bytes = bytesOf(bufferFor(load.getType(), stages));
      if (plan->write)
        bytes -= bytesOf(plan->write.getBuffer().getType());
      Slice grown = slice;
      if (bytes > room ||
          !grown.add(loop, {load.getPointers(), load.getMask()}))
        continue;
      room -= bytes;
      slice = std::move(grown);
      prefetches.push_back(*plan);
    }
  }

  /// `ahead` describes a trip: its counter, whether it exists, and the slice's
  /// carried values. Gives the same for the next.
  SmallVector<Value> emitCopies(ValueRange ahead, Value copy) {
    Value counter = ahead[0], exists = ahead[1];
    IRMapping trip;
    trip.map(loop.getInductionVar(), counter);
    for (auto [index, value] :
         llvm::zip_equal(slice.carried, ahead.drop_front(2)))
      trip.map(loop.getRegionIterArg(index), value);
    for (Operation *op : ops)
      builder.clone(*op, trip);
    for (Prefetch &each : prefetches)
      CopyAsyncOp::create(builder, each.ring, copy, exists,
                          trip.lookupOrDefault(each.load.getPointers()),
                          trip.lookupOrDefault(each.load.getMask()), each.slots,
                          each.vector);
    CommitCopiesOp::create(builder);

    // The counter may wrap beyond the last trip, but the distance cannot.
    Value distance =
        arith::SubIOp::create(builder, loop.getUpperBound(), counter);
    Value hasNext = arith::CmpIOp::create(builder, arith::CmpIPredicate::ugt,
                                          distance, loop.getStep());
    SmallVector<Value> next = {
        arith::AddIOp::create(builder, counter, loop.getStep()),
        arith::AndIOp::create(builder, exists, hasNext)};
    for (unsigned index : slice.carried)
      next.push_back(trip.lookupOrDefault(loop.getYieldedValues()[index]));
    return next;
  }

  SmallVector<Value> emitPrologue() {
    SmallVector<Value> first = {
        loop.getLowerBound(),
        arith::CmpIOp::create(builder, arith::CmpIPredicate::slt,
                              loop.getLowerBound(), loop.getUpperBound())};
    for (unsigned index : slice.carried)
      first.push_back(loop.getInitArgs()[index]);
    std::array bounds = {i32(0), i32(stages - 1), i32(1)};
    auto prologue =
        scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2], first);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(prologue.getBody());
    scf::YieldOp::create(builder, emitCopies(prologue.getRegionIterArgs(),
                                             prologue.getInductionVar()));
    return prologue.getResults();
  }

  /// The loop also carries which copy it writes and which it reads, and then
  /// the trip that is ahead.
  void rewriteBody(SmallVector<Value> added) {
    added.insert(added.begin(), {i32(stages - 1), i32(0)});
    IRRewriter rewriter(builder);
    loop = cast<scf::ForOp>(*loop.replaceWithAdditionalIterOperands(
        rewriter, added, /*replaceInitOperandUsesInLoop=*/false));
    ValueRange carried = loop.getRegionIterArgs().take_back(added.size());
    Value written = carried[0], read = carried[1];

    builder.setInsertionPointToStart(loop.getBody());
    WaitCopiesOp::create(
        builder,
        llvm::map_to_vector(prefetches,
                            [](const Prefetch &each) { return each.ring; }),
        stages - 2);
    SmallVector<Value> next = emitCopies(carried.drop_front(2), written);
    Value following = arith::AddIOp::create(builder, read, i32(1));
    following = arith::RemUIOp::create(builder, following, i32(stages));
    next.insert(next.begin(), {read, following});
    Operation *yield = loop.getBody()->getTerminator();
    yield->setOperands(yield->getNumOperands() - next.size(), next.size(),
                       next);
    for (Prefetch &each : prefetches)
      replaceLoad(each, read);
  }

  void replaceLoad(Prefetch &prefetch, Value copy) {
    if (WriteSharedOp write = prefetch.write) {
      Value buffer = write.getBuffer();
      write.erase();
      for (Operation *user : llvm::make_early_inc_range(buffer.getUsers())) {
        auto reader = cast<ReadSharedOp>(user);
        reader.getBufferMutable().assign(prefetch.ring);
        reader.getCopyMutable().assign(copy);
      }
    }
    LoadOp load = prefetch.load;
    builder.setInsertionPoint(load);
    Value tile = ReadSharedOp::create(builder, load.getType(), prefetch.ring,
                                      copy, prefetch.slots);
    if (!padsWithZeros(load))
      tile = arith::SelectOp::create(builder, load.getMask(), tile,
                                     load.getOther());
    load.replaceAllUsesWith(tile);
    load.erase();
  }
};

/// The kernel's count of stages is for the loops that hold a dot.
int stagesOf(scf::ForOp loop, KernelOp kernel) {
  if (auto own = loop->getAttrOfType<IntegerAttr>(stagesAttribute))
    return own.getInt();
  return loop.getOps<DotOp>().empty() ? 1 : kernel.getStages();
}

void pipeline(KernelOp kernel) {
  SmallVector<scf::ForOp> loops;
  kernel.walk([&](scf::ForOp loop) {
    if (stagesOf(loop, kernel) > 1)
      loops.push_back(loop);
  });
  for (scf::ForOp loop : loops)
    Pipeliner(loop, stagesOf(loop, kernel)).run();
  if (!loops.empty())
    eraseDeadCode(kernel);
}

struct PipelineLoops : impl::PipelineLoopsPassBase<PipelineLoops> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      if (kernel.getGpu().hasAsyncCopy)
        pipeline(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
