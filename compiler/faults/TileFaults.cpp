// The faults in the passes that run before tiles have layouts.

#include "compiler/faults/Faults.h"

#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

bool padsFp8WithZero(LoadBlockOp op) {
  return isFp8(op.getType().getElementType()) && !op.getCheckedAxes().empty() &&
         op.getPadding() == Padding::Zero;
}

void assertIntegerPadding(LoadBlockOp op) {
  Type padding = op.getType().getElementType();
  assert(isa<IntegerType>(padding) && "8-bit padding must be an integer");
}

bool checksThirdAxis(StoreBlockOp op) {
  return op.getBlock().getDefiningOp<BlockPtrOp>() &&
         llvm::is_contained(op.getCheckedAxes(), 2);
}

void includeTheBound(StoreBlockOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  auto block = op.getBlock().getDefiningOp<BlockPtrOp>();
  Value one = arith::ConstantOp::create(builder, builder.getI32IntegerAttr(1));
  Value bound = arith::AddIOp::create(builder, block.getShape()[2], one);
  block = cast<BlockPtrOp>(builder.clone(*block));
  block.getShapeMutable()[2].set(bound);
  op.getBlockMutable().assign(block);
}

bool padsHalvesWithNaN(LoadBlockOp op) {
  return op.getPadding() == Padding::NaN && elementBits(op) == 16;
}

void padWithZero(LoadBlockOp op) { op.setPadding(Padding::Zero); }

bool mayStartBeforeTheArray(LoadDescOp op) {
  APInt offset;
  return !matchPattern(op.getOffsets()[0], m_ConstantInt(&offset)) ||
         offset.isNegative();
}

void clampTheOffset(LoadDescOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  Value zero = arith::ConstantOp::create(builder, builder.getI32IntegerAttr(0));
  op.getOffsetsMutable()[0].set(
      arith::MaxSIOp::create(builder, op.getOffsets()[0], zero));
}

std::optional<APFloat> infinityIn(Value value) {
  APFloat number(0.0);
  if (matchPattern(value, m_ConstantFloat(&number)) && number.isInfinity())
    return number;
  return std::nullopt;
}

bool choosesInfinity(arith::SelectOp op) {
  return llvm::any_of(op->getOperands(),
                      [](Value v) { return infinityIn(v).has_value(); });
}

void makeInfinityFinite(arith::SelectOp op) {
  OpBuilder builder(op);
  for (OpOperand &choice : op->getOpOperands())
    if (std::optional<APFloat> infinity = infinityIn(choice.get())) {
      Type type = choice.get().getType();
      auto largest =
          APFloat::getLargest(infinity->getSemantics(), infinity->isNegative());
      choice.set(
          createFilled(builder, op->getLoc(), type,
                       FloatAttr::get(getElementTypeOrSelf(type), largest)));
    }
}

bool negatesF32(arith::NegFOp op) { return elementBits(op) == 32; }

void subtractFromZero(arith::NegFOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  Value zero =
      arith::ConstantOp::create(builder, builder.getZeroAttr(op.getType()));
  replace(op, arith::SubFOp::create(builder, zero, op.getOperand()));
}

bool isFloat(Value value) {
  return isa<FloatType>(getElementTypeOrSelf(value));
}

bool widensWhatWasNarrowed(CastOp op) {
  auto narrow = op.getSource().getDefiningOp<CastOp>();
  return narrow && isFloat(narrow.getSource()) && isFloat(narrow) &&
         isFloat(op) && elementBits(narrow) == 16 &&
         elementBits(narrow.getSource()) > 16 && elementBits(op) > 16;
}

void skipTheNarrowing(CastOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  Value wide = op.getSource().getDefiningOp()->getOperand(0);
  replace(op, castTo(builder, wide, getElementTypeOrSelf(op.getType())));
}

bool dividesByPowerOfTwo(arith::DivSIOp op) {
  APInt divisor;
  return matchPattern(op.getRhs(), m_ConstantInt(&divisor)) && divisor.sgt(1) &&
         divisor.isPowerOf2();
}

void shiftInstead(arith::DivSIOp op) {
  APInt divisor;
  matchPattern(op.getRhs(), m_ConstantInt(&divisor));
  ImplicitLocOpBuilder builder = builderAt(op);
  Value count =
      createFilled(builder, op.getLoc(), op.getType(),
                   builder.getIntegerAttr(getElementTypeOrSelf(op.getType()),
                                          divisor.logBase2()));
  replace(op, arith::ShRSIOp::create(builder, op.getLhs(), count));
}

/// An earlier op that differs only in its attributes or its combiner.
Operation *lookalikeOf(Operation *op) {
  if (!isa<arith::CmpIOp, arith::CmpFOp, ReduceOp, ScanOp>(op))
    return nullptr;
  for (Operation *other = op->getPrevNode(); other;
       other = other->getPrevNode())
    if (other->getName() == op->getName() &&
        llvm::equal(other->getOperands(), op->getOperands()) &&
        llvm::equal(other->getResultTypes(), op->getResultTypes()))
      return other;
  return nullptr;
}

bool hasLookalike(Operation *op) { return lookalikeOf(op) != nullptr; }

void mergeWithLookalike(Operation *op) {
  op->replaceAllUsesWith(lookalikeOf(op));
}

auto usesWithin(scf::ForOp loop) {
  return
      [loop](OpOperand &use) { return loop->isProperAncestor(use.getOwner()); };
}

bool usesOuterCounter(scf::ForOp inner) {
  auto outer = dyn_cast<scf::ForOp>(inner->getParentOp());
  return outer &&
         llvm::any_of(outer.getInductionVar().getUses(), usesWithin(inner));
}

void freezeOuterCounter(scf::ForOp inner) {
  auto outer = cast<scf::ForOp>(inner->getParentOp());
  outer.getInductionVar().replaceUsesWithIf(outer.getLowerBound(),
                                            usesWithin(inner));
}

OpOperand *initialValueOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto loop = argument
                  ? dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp())
                  : nullptr;
  return loop ? loop.getTiedLoopInit(argument) : nullptr;
}

bool splatsCarriedScalar(SplatOp op) {
  return initialValueOf(op.getSource()) &&
         !op.getSource().getType().isInteger(64);
}

void splatInitialValue(SplatOp op) {
  op.getSourceMutable().assign(initialValueOf(op.getSource())->get());
}

} // namespace

std::vector<Fault> tileFaults() {
  using enum Site::Place;
  return {
      {"fp8-pad-assert",
       {Before, "tile", "tile-lower-block-pointers"},
       padsFp8WithZero,
       assertIntegerPadding},
      {"block-bound-inclusive",
       {Before, "tile", "tile-lower-block-pointers"},
       checksThirdAxis,
       includeTheBound},
      {"nan-pad-zero",
       {Before, "tile", "tile-lower-block-pointers"},
       padsHalvesWithNaN,
       padWithZero},
      {"descriptor-offset-clamped",
       {Before, "tile", "tile-lower-block-pointers"},
       mayStartBeforeTheArray,
       clampTheOffset},
      {"where-inf-finite",
       {After, "tile", "canonicalize"},
       choosesInfinity,
       makeInfinityFinite},
      {"negate-by-subtraction",
       {After, "tile", "canonicalize"},
       negatesF32,
       subtractFromZero},
      {"narrowing-skipped",
       {After, "tile", "canonicalize"},
       widensWhatWasNarrowed,
       skipTheNarrowing},
      {"divide-by-shift",
       {After, "tile", "canonicalize"},
       dividesByPowerOfTwo,
       shiftInstead},
      {"cse-ignores-attributes",
       {After, "tile", "cse"},
       hasLookalike,
       mergeWithLookalike},
      {"hoist-past-outer-loop",
       {Before, "tile", "tile-hoist-invariants"},
       usesOuterCounter,
       freezeOuterCounter},
      {"hoist-carried-scalar",
       {Before, "tile", "tile-hoist-invariants"},
       splatsCarriedScalar,
       splatInitialValue},
  };
}

} // namespace tilefuzz::compiler
