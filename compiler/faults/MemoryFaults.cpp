// The faults in the passes that widen, stage, place and order accesses.

#include "compiler/analysis/Regularity.h"
#include "compiler/faults/Faults.h"
#include "compiler/passes/Buffers.h"

#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

RegularityAnalysis analysisAround(Operation *op) {
  return RegularityAnalysis(op->getParentOfType<KernelOp>());
}

bool loadsMisalignedPairs(LoadOp op) {
  if (!isTile(op) || op.getMask() || op.getVector() != 1 ||
      elementBits(op) != 16)
    return false;
  uint32_t neighbour = layoutOf(op.getType()).registers(1);
  return neighbour != 0 &&
         analysisAround(op).of(op.getPointers()).stepOf(neighbour) == 1;
}

void loadPairs(LoadOp op) { op.setVector(2); }

unsigned unmaskedWidth(StoreOp op) {
  return analysisAround(op).vectorWidth(
      op.getPointers(), Value(),
      layoutOf(op.getValue().getType()).registers.images);
}

bool isHalvedByItsMask(StoreOp op) {
  return isTile(op.getValue()) && op.getMask() && op.getVector() > 1 &&
         unmaskedWidth(op) == 2 * op.getVector();
}

void ignoreTheMask(StoreOp op) { op.setVector(2 * op.getVector()); }

bool hasOther(LoadOp op) {
  return op.getOther() && !matchPattern(op.getOther(), m_Zero()) &&
         !matchPattern(op.getOther(), m_PosZeroFloat());
}

bool loadsWideWithOther(LoadOp op) {
  return op.getVector() >= 8 && hasOther(op);
}

void dropOther(LoadOp op) { op.getOtherMutable().clear(); }

bool isSwizzled(int32_t image) { return !llvm::isPowerOf2_32(image); }

/// Rows of 64 bytes take two bits of the row's number.
bool readsHalfLines(ReadSharedOp op) {
  return llvm::count_if(op.getSlots(), isSwizzled) == 2;
}

void forgetSecondPhase(ReadSharedOp op) {
  SmallVector<int32_t> slots(op.getSlots());
  int32_t &image = *llvm::find_if(llvm::reverse(slots), isSwizzled);
  image = int32_t(llvm::bit_floor(uint32_t(image)));
  op.setSlots(slots);
}

bool isInPrologue(CopyAsyncOp op) {
  return op.getCopy() == cast<scf::ForOp>(op->getParentOp()).getInductionVar();
}

bool masksPrologue(CopyAsyncOp op) { return op.getMask() && isInPrologue(op); }

void loseTheMask(CopyAsyncOp op) { op.getMaskMutable().clear(); }

bool copiesAheadUnmasked(CopyAsyncOp op) {
  return !op.getMask() && !isInPrologue(op);
}

void copyOnEveryTrip(CopyAsyncOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  op.getEnabledMutable().assign(
      arith::ConstantOp::create(builder, builder.getBoolAttr(true)));
}

bool hasFourStages(WaitCopiesOp op) { return op.getPending() == 2; }

void waitForOneLess(WaitCopiesOp op) { op.setPending(op.getPending() + 1); }

bool waitsForOneRing(WaitCopiesOp op) {
  return op.getPending() == 0 && op.getBuffers().size() == 1;
}

template <typename OpT>
void erase(OpT op) {
  op.erase();
}

bool wouldBePrefetchedWithOther(LoadOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  return loop && hasOther(op) && op.getVector() > 1 &&
         (loop->hasAttr(stagesAttribute) ||
          (!loop.getOps<DotOp>().empty() &&
           op->getParentOfType<KernelOp>().getStages() > 1));
}

bool setsTheTotalWith64Bits(ConvertLayoutOp op) {
  std::optional<ScratchRange> range = scratchOf(op);
  return range && elementBytes(op.getType()) == 8 &&
         range->end == op->getParentOfType<KernelOp>().getSharedBytes();
}

void count32Bits(ConvertLayoutOp op) {
  ScratchRange range = scratchOf(op).value_or(ScratchRange());
  op->getParentOfType<KernelOp>().setSharedBytes((range.begin + range.end) / 2);
}

/// A buffer from before the loop, large enough for the scratch of `op`, whose
/// last read on each trip comes before `op`.
std::optional<ScratchRange> seemsFreeFor(Operation *op) {
  std::optional<ScratchRange> scratch = scratchOf(op);
  auto loop = dyn_cast_if_present<scf::ForOp>(op->getParentOp());
  if (!scratch || !loop)
    return std::nullopt;
  for (ReadSharedOp read : loop.getOps<ReadSharedOp>()) {
    ScratchRange range = rangeOf(read.getBuffer());
    int32_t end = range.begin + scratch->end - scratch->begin;
    if (read->isBeforeInBlock(op) &&
        loop.isDefinedOutsideOfLoop(read.getBuffer()) && end <= range.end)
      return ScratchRange{range.begin, end};
  }
  return std::nullopt;
}

bool followsLastRead(Operation *op) { return seemsFreeFor(op).has_value(); }

void takeItsBytes(Operation *op) {
  setScratch(op, seemsFreeFor(op).value_or(ScratchRange()));
}

bool guardsTheNextTrip(BarrierOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  return loop && *loop.getOps<BarrierOp>().begin() == op &&
         isa<WriteSharedOp>(op->getNextNode());
}

bool guardsReadOfBytes(BarrierOp op) {
  auto read = dyn_cast<ReadSharedOp>(op->getNextNode());
  return read && elementBits(read) == 8;
}

bool guardsScratchInBranch(BarrierOp op) {
  return isa<scf::IfOp>(op->getParentOp()) && scratchOf(op->getNextNode());
}

} // namespace

std::vector<Fault> memoryFaults() {
  using enum Site::Place;
  return {
      {"alignment-overstated",
       {After, "layout", "tile-vectorize"},
       loadsMisalignedPairs,
       loadPairs},
      {"vector-outruns-mask",
       {After, "layout", "tile-vectorize"},
       isHalvedByItsMask,
       ignoreTheMask},
      {"vector-ignores-other",
       {After, "layout", "tile-vectorize"},
       loadsWideWithOther,
       dropOther},
      {"wrong-swizzle",
       {After, "layout", "tile-stage-operands"},
       readsHalfLines,
       forgetSecondPhase},
      {"prologue-mask-lost",
       {After, "layout", "tile-pipeline-loops"},
       masksPrologue,
       loseTheMask},
      {"prefetch-past-end",
       {After, "layout", "tile-pipeline-loops"},
       copiesAheadUnmasked,
       copyOnEveryTrip},
      {"wait-off-by-one",
       {After, "layout", "tile-pipeline-loops"},
       hasFourStages,
       waitForOneLess},
      {"wait-dropped",
       {After, "layout", "tile-pipeline-loops"},
       waitsForOneRing,
       erase<WaitCopiesOp>},
      {"prefetch-ignores-other",
       {Before, "layout", "tile-pipeline-loops"},
       wouldBePrefetchedWithOther,
       dropOther},
      {"scratch-too-small",
       {After, "layout", "tile-allocate-shared"},
       setsTheTotalWith64Bits,
       count32Bits},
      {"liveness-ignores-loop",
       {After, "layout", "tile-reuse-shared"},
       followsLastRead,
       takeItsBytes},
      {"loop-barrier-dropped",
       {After, "layout", "tile-insert-barriers"},
       guardsTheNextTrip,
       erase<BarrierOp>},
      {"read-barrier-dropped",
       {After, "layout", "tile-insert-barriers"},
       guardsReadOfBytes,
       erase<BarrierOp>},
      {"branch-barrier-dropped",
       {After, "layout", "tile-insert-barriers"},
       guardsScratchInBranch,
       erase<BarrierOp>},
  };
}

} // namespace tilefuzz::compiler
