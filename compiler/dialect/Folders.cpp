// Folders and canonicalisation patterns.

#include "compiler/dialect/Tile.h"

#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// For an op that only rearranges elements: a constant tile stays constant.
Attribute refill(Attribute source, Type type) {
  auto filled = dyn_cast_if_present<SplatElementsAttr>(source);
  return filled ? filled.resizeSplat(cast<ShapedType>(type)) : Attribute();
}

/// Folds an op for which doing it twice is doing it once, to the last type.
template <typename OpT>
OpFoldResult foldAbsorbing(OpT op, Attribute constant) {
  if (op.getSource().getType() == op.getType())
    return op.getSource();
  if (auto inner = op.getSource().template getDefiningOp<OpT>()) {
    op.getSourceMutable().assign(inner.getSource());
    return op.getResult();
  }
  return refill(constant, op.getType());
}

template <typename AccessOp>
bool hasMask(AccessOp op, bool everywhere) {
  return op.getMask() && (everywhere ? matchPattern(op.getMask(), m_One())
                                     : matchPattern(op.getMask(), m_Zero()));
}

template <typename WriteOp>
LogicalResult simplifyWrite(WriteOp op, PatternRewriter &rewriter) {
  if (hasMask(op, true))
    rewriter.modifyOpInPlace(op, [&] { op.getMaskMutable().clear(); });
  else if (hasMask(op, false))
    rewriter.eraseOp(op);
  else
    return failure();
  return success();
}

} // namespace

OpFoldResult RangeOp::fold(FoldAdaptor) {
  if (getType().getNumElements() != 1)
    return {};
  return DenseElementsAttr::get(getType(), Attribute(getStartAttr()));
}

OpFoldResult SplatOp::fold(FoldAdaptor adaptor) {
  if (!isa_and_present<IntegerAttr, FloatAttr>(adaptor.getSource()))
    return {};
  return DenseElementsAttr::get(getType(), adaptor.getSource());
}

OpFoldResult ExpandOp::fold(FoldAdaptor adaptor) {
  return refill(adaptor.getSource(), getType());
}

OpFoldResult BroadcastOp::fold(FoldAdaptor adaptor) {
  return foldAbsorbing(*this, adaptor.getSource());
}

OpFoldResult TransposeOp::fold(FoldAdaptor adaptor) {
  if (llvm::is_sorted(getOrder()))
    return getSource();
  if (auto inner = getSource().getDefiningOp<TransposeOp>()) {
    SmallVector<int32_t> order;
    for (int axis : getOrder())
      order.push_back(inner.getOrder()[axis]);
    setOrder(order);
    getSourceMutable().assign(inner.getSource());
    return getResult();
  }
  return refill(adaptor.getSource(), getType());
}

OpFoldResult ReshapeOp::fold(FoldAdaptor adaptor) {
  return foldAbsorbing(*this, adaptor.getSource());
}

OpFoldResult FlipOp::fold(FoldAdaptor adaptor) {
  auto inner = getSource().getDefiningOp<FlipOp>();
  if (inner && inner.getAxis() == getAxis())
    return inner.getSource();
  return refill(adaptor.getSource(), getType());
}

/// Only casts between integers fold, so that every rounding has one definition:
/// the one in the lowering.
OpFoldResult CastOp::fold(FoldAdaptor adaptor) {
  auto to = dyn_cast<IntegerType>(getElementTypeOrSelf(getType()));
  APInt value;
  if (!to || !adaptor.getSource() ||
      !matchPattern(adaptor.getSource(), m_ConstantInt(&value)))
    return {};
  if (to.getWidth() == 1)
    value = APInt(1, !value.isZero());
  else if (value.getBitWidth() == 1 || getIsUnsigned())
    value = value.zextOrTrunc(to.getWidth());
  else
    value = value.sextOrTrunc(to.getWidth());
  Attribute element = IntegerAttr::get(to, value);
  if (auto tile = dyn_cast<RankedTensorType>(getType()))
    return DenseElementsAttr::get(tile, element);
  return element;
}

OpFoldResult AddPtrOp::fold(FoldAdaptor) {
  return matchPattern(getOffsets(), m_Zero()) ? getPointers() : Value();
}

OpFoldResult AdvanceOp::fold(FoldAdaptor) {
  auto isZero = [](Value offset) { return matchPattern(offset, m_Zero()); };
  return llvm::all_of(getOffsets(), isZero) ? getBlock() : Value();
}

LogicalResult LoadOp::canonicalize(LoadOp op, PatternRewriter &rewriter) {
  if (hasMask(op, true))
    rewriter.replaceOpWithNewOp<LoadOp>(op, op.getPointers(), Value(), Value());
  else if (hasMask(op, false) && op.getOther())
    rewriter.replaceOp(op, op.getOther());
  else
    return failure();
  return success();
}

LogicalResult StoreOp::canonicalize(StoreOp op, PatternRewriter &rewriter) {
  return simplifyWrite(op, rewriter);
}

LogicalResult AtomicOp::canonicalize(AtomicOp op, PatternRewriter &rewriter) {
  return simplifyWrite(op, rewriter);
}

OpFoldResult ConvertLayoutOp::fold(FoldAdaptor adaptor) {
  if (getSource().getDefiningOp<ConvertLayoutOp>())
    setInWarp(false);
  return foldAbsorbing(*this, adaptor.getSource());
}

/// Ranges and splats are made in any layout for the same price. A view's
/// operand is no larger than its result, so the conversion moves there.
LogicalResult ConvertLayoutOp::canonicalize(ConvertLayoutOp op,
                                            PatternRewriter &rewriter) {
  Operation *producer = op.getSource().getDefiningOp();
  if (!isa_and_present<RangeOp, SplatOp, ViewOpInterface>(producer))
    return failure();
  SmallVector<Value, 1> operands = producer->getOperands();
  if (auto view = dyn_cast<ViewOpInterface>(producer)) {
    Layout layout = layoutOf(op.getType()).then(view.getSourceMap());
    operands[0] = ConvertLayoutOp::create(
        rewriter, op.getLoc(), withLayout(operands[0].getType(), layout),
        operands[0], op.getInWarp());
  }
  rewriter.replaceOp(op, rewriter.create(producer->getLoc(),
                                         producer->getName().getIdentifier(),
                                         operands, op.getType(),
                                         producer->getAttrs()));
  return success();
}

} // namespace tilefuzz::compiler
