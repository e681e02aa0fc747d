// The faults in the passes that choose layouts.

#include "compiler/faults/Faults.h"
#include "compiler/passes/LayoutRules.h"
#include "compiler/passes/Scratch.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

bool carriesF16Product(DotOp op) {
  return op.getMma() && op.getOperandElementType().isF16() &&
         isa<BlockArgument>(op.getAccumulator());
}

void accumulateInF16(DotOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  Value narrow = castTo(builder, op.getAccumulator(), builder.getF16Type());
  op.getAccumulatorMutable().assign(
      castTo(builder, narrow, builder.getF32Type()));
}

bool isDeepF32Product(DotOp op) {
  return op.getOperandElementType().isF32() && !op.getTf32() && op.getK() >= 32;
}

void allowTf32(DotOp op) { op.setTf32(true); }

bool addsToIntegers(DotOp op) {
  return op.getMma() && isa<IntegerType>(op.getOperandElementType()) &&
         !isa<BlockArgument>(op.getAccumulator()) &&
         !matchPattern(op.getAccumulator(), m_Zero());
}

void startFromZero(DotOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  op.getAccumulatorMutable().assign(
      arith::ConstantOp::create(builder, builder.getZeroAttr(op.getType())));
}

bool runsAlongFirstOfFourAxes(LoadOp op) {
  auto wanted = op->getAttrOfType<TypeAttr>(coalescedAttribute);
  if (!wanted || shapeOf(op).size() != 4)
    return false;
  Layout layout = layoutOf(wanted.getValue());
  return (layout.lanes(1) & axisBits(shapeOf(op), 0)) != 0;
}

void assertRankThree(LoadOp op) {
  assert(shapeOf(op).size() <= 3 && "an order has at most three axes");
}

bool carriesBf16Tile(scf::ForOp op) {
  return llvm::any_of(op.getResults(), [](Value result) {
    return isTile(result) && getElementTypeOrSelf(result).isBF16();
  });
}

void searchForever(scf::ForOp) {
  for (volatile bool changed = true; changed;)
    changed = true;
}

/// Elementwise ops may come before the narrowing, as a softmax does.
bool takesNarrowedDot(DotOp op) {
  auto narrow = op.getA().getDefiningOp<CastOp>();
  if (!narrow || elementBits(narrow) >= elementBits(narrow.getSource()))
    return false;
  llvm::SetVector<Value> sources;
  sources.insert(narrow.getSource());
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *producer = sources[next].getDefiningOp();
    if (isa_and_present<DotOp>(producer))
      return true;
    if (producer && producer->hasTrait<OpTrait::Elementwise>())
      sources.insert_range(producer->getOperands());
  }
  return false;
}

void followNullLayout(DotOp) {
  // Volatile, so that the C++ compiler keeps the access.
  const volatile uint32_t *volatile images = nullptr;
  [[maybe_unused]] uint32_t first = *images;
}

Type blockedType(Operation *op, Value tile) {
  return withLayout(
      tile.getType(),
      blockedLayout(cast<ShapedType>(tile.getType()).getNumElements(),
                    op->getParentOfType<KernelOp>().getWarps()));
}

bool movedAResult(scf::WhileOp op) {
  return llvm::any_of(op.getResults(), [&](Value result) {
    return isTile(result) && result.getType() != blockedType(op, result);
  });
}

void leaveResultsBehind(scf::WhileOp op) {
  for (Value result : llvm::make_filter_range(op.getResults(), isTile))
    result.setType(blockedType(op, result));
}

bool differsInLastWarpBit(ConvertLayoutOp op) {
  Layout from = layoutOf(op.getSource().getType()), to = layoutOf(op.getType());
  ArrayRef<uint32_t> held = from.warps.images, wanted = to.warps.images;
  return held.size() >= 2 && held.drop_back() == wanted.drop_back() &&
         held.back() != 0 && held.back() != wanted.back() &&
         !isa<PointerType>(op.getType().getElementType()) &&
         llvm::popcount(undecidedRegisters(from, to)) <= 1;
}

void shuffleAnyway(ConvertLayoutOp op) { op.setInWarp(true); }

bool liesInRegistersAlone(RangeOp op) {
  return op.getStart() != 0 && layoutOf(op.getType()).threads().reach() == 0 &&
         op.getType().getNumElements() > 2;
}

void startAtZero(RangeOp op) { op.setStart(0); }

} // namespace

std::vector<Fault> layoutFaults() {
  using enum Site::Place;
  return {
      {"f16-accumulator",
       {After, "layout", "tile-use-tensor-cores"},
       carriesF16Product,
       accumulateInF16},
      {"tf32-unasked",
       {Before, "layout", "tile-use-tensor-cores"},
       isDeepF32Product,
       allowTf32},
      {"int8-accumulator-dropped",
       {After, "layout", "tile-use-tensor-cores"},
       addsToIntegers,
       startFromZero},
      {"rank4-order-assert",
       {After, "layout", "tile-coalesce"},
       runsAlongFirstOfFourAxes,
       assertRankThree},
      {"bf16-carry-hang",
       {Before, "layout", "tile-assign-layouts"},
       carriesBf16Tile,
       searchForever},
      {"chained-dot-segfault",
       {Before, "layout", "tile-assign-layouts"},
       takesNarrowedDot,
       followNullLayout},
      {"while-result-layout",
       {After, "layout", "tile-propagate-layouts"},
       movedAResult,
       leaveResultsBehind},
      {"shuffle-across-warps",
       {After, "layout", "tile-convert-in-registers"},
       differsInLastWarpBit,
       shuffleAnyway},
      {"range-start-dropped",
       {After, "layout", "tile-rematerialize"},
       liesInRegistersAlone,
       startAtZero},
  };
}

} // namespace tilefuzz::compiler
