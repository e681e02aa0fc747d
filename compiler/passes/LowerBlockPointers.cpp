// Rewrites block pointers and descriptors to tiles of pointers and masks.

#include "compiler/passes/Passes.h"

#include <mlir/Dialect/SCF/Transforms/Patterns.h>
#include <mlir/Transforms/DialectConversion.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_LOWERBLOCKPOINTERSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// Names the scalars that stand for one block pointer.
struct Parts {
  explicit Parts(ValueRange values)
      : rank(values.size() / 3), base(values[0]), shape(values.slice(1, rank)),
        strides(values.slice(1 + rank, rank)), offsets(values.take_back(rank)) {
  }
  size_t rank;
  Value base;
  ValueRange shape, strides, offsets;
};

Value widen(ImplicitLocOpBuilder &builder, Value index) {
  Type wide = withElement(index.getType(), builder.getI64Type());
  return CastOp::create(builder, wide, index, RoundingAttr());
}

SmallVector<Value> advance(ImplicitLocOpBuilder builder, ValueRange block,
                           ArrayRef<ValueRange> steps) {
  SmallVector<Value> parts = block;
  auto offsets = MutableArrayRef(parts).take_back(steps.size());
  for (auto [offset, step] : llvm::zip_equal(offsets, steps))
    offset = arith::AddIOp::create(builder, offset, widen(builder, step[0]));
  return parts;
}

SmallVector<int32_t> allAxes(RankedTensorType window) {
  return llvm::to_vector(llvm::seq<int32_t>(window.getRank()));
}

struct Access {
  Value pointers;
  /// Null when no axis is checked.
  Value mask;
};

Access buildAccess(ImplicitLocOpBuilder builder, const Parts &block,
                   RankedTensorType window, ArrayRef<int32_t> checkedAxes) {
  auto splat = [&](Value scalar) -> Value {
    return SplatOp::create(builder, window.clone(scalar.getType()), scalar);
  };
  Access access{splat(block.base)};
  auto check = [&](arith::CmpIPredicate predicate, Value index, Value bound) {
    Value holds =
        arith::CmpIOp::create(builder, predicate, index, splat(bound));
    access.mask = access.mask
                      ? arith::AndIOp::create(builder, access.mask, holds)
                      : holds;
  };
  for (int axis = 0; axis < window.getRank(); ++axis) {
    // Broadcast before anything is computed from it, so that no layout has to
    // be converted on the way.
    Value inWindow =
        widen(builder, createCoordinates(builder, window.getShape(), axis));
    Value index =
        arith::AddIOp::create(builder, inWindow, splat(block.offsets[axis]));
    Value offsets =
        arith::MulIOp::create(builder, index, splat(block.strides[axis]));
    access.pointers = AddPtrOp::create(builder, access.pointers, offsets);
    if (llvm::is_contained(checkedAxes, axis)) {
      check(arith::CmpIPredicate::sge, index,
            arith::ConstantOp::create(builder, builder.getI64IntegerAttr(0)));
      check(arith::CmpIPredicate::slt, index, block.shape[axis]);
    }
  }
  return access;
}

TypedAttr paddingValue(Padding padding, Type element) {
  if (padding == Padding::Zero)
    return Builder(element.getContext()).getZeroAttr(element);
  return FloatAttr::get(
      element, APFloat::getQNaN(cast<FloatType>(element).getFloatSemantics()));
}

void replaceWithLoad(ConversionPatternRewriter &rewriter, Operation *op,
                     ValueRange block, ArrayRef<int32_t> checkedAxes,
                     std::optional<Padding> padding) {
  auto window = cast<RankedTensorType>(op->getResult(0).getType());
  auto [pointers, mask] =
      buildAccess({op->getLoc(), rewriter}, Parts(block), window, checkedAxes);
  Value other;
  if (mask && padding)
    other = createFilled(rewriter, op->getLoc(), window,
                         paddingValue(*padding, window.getElementType()));
  rewriter.replaceOpWithNewOp<LoadOp>(op, pointers, mask, other);
}

void replaceWithStore(ConversionPatternRewriter &rewriter, Operation *op,
                      ValueRange block, ArrayRef<int32_t> checkedAxes,
                      Value value) {
  auto [pointers, mask] =
      buildAccess({op->getLoc(), rewriter}, Parts(block),
                  cast<RankedTensorType>(value.getType()), checkedAxes);
  rewriter.replaceOpWithNewOp<StoreOp>(op, pointers, value, mask);
}

/// An op's operands, each as the values that stand for it.
template <typename OpT>
using Operands = typename OpConversionPattern<OpT>::OneToNOpAdaptor;

void lower(BlockPtrOp op, Operands<BlockPtrOp> in,
           ConversionPatternRewriter &rewriter) {
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  SmallVector<Value> parts = in.getBase();
  for (ValueRange index : in.getOperands().drop_front())
    parts.push_back(widen(builder, index[0]));
  rewriter.replaceOpWithMultiple(op, {parts});
}

void lower(AdvanceOp op, Operands<AdvanceOp> in,
           ConversionPatternRewriter &rewriter) {
  rewriter.replaceOpWithMultiple(
      op, {advance({op.getLoc(), rewriter}, in.getBlock(), in.getOffsets())});
}

void lower(LoadBlockOp op, Operands<LoadBlockOp> in,
           ConversionPatternRewriter &rewriter) {
  replaceWithLoad(rewriter, op, in.getBlock(), op.getCheckedAxes(),
                  op.getPadding());
}

void lower(StoreBlockOp op, Operands<StoreBlockOp> in,
           ConversionPatternRewriter &rewriter) {
  replaceWithStore(rewriter, op, in.getBlock(), op.getCheckedAxes(),
                   in.getValue()[0]);
}

void lower(LoadDescOp op, Operands<LoadDescOp> in,
           ConversionPatternRewriter &rewriter) {
  replaceWithLoad(
      rewriter, op,
      advance({op.getLoc(), rewriter}, in.getBlock(), in.getOffsets()),
      allAxes(op.getType()), Padding::Zero);
}

void lower(StoreDescOp op, Operands<StoreDescOp> in,
           ConversionPatternRewriter &rewriter) {
  replaceWithStore(
      rewriter, op,
      advance({op.getLoc(), rewriter}, in.getBlock(), in.getOffsets()),
      allAxes(op.getValue().getType()), in.getValue()[0]);
}

template <typename OpT>
struct Lowering : OpConversionPattern<OpT> {
  using OpConversionPattern<OpT>::OpConversionPattern;

  LogicalResult
  matchAndRewrite(OpT op, Operands<OpT> in,
                  ConversionPatternRewriter &rewriter) const override {
    lower(op, in, rewriter);
    return success();
  }
};

LogicalResult splitBlockPointer(BlockPointerType type,
                                SmallVectorImpl<Type> &parts) {
  MLIRContext *context = type.getContext();
  parts.push_back(PointerType::get(context, type.getWindow().getElementType()));
  parts.append(3 * type.getWindow().getRank(), IntegerType::get(context, 64));
  return success();
}

struct LowerBlockPointers
    : impl::LowerBlockPointersPassBase<LowerBlockPointers> {
  void runOnOperation() override {
    MLIRContext *context = &getContext();
    TypeConverter converter;
    converter.addConversion([](Type type) { return type; });
    converter.addConversion(splitBlockPointer);

    ConversionTarget target(*context);
    target.markUnknownOpDynamicallyLegal(
        [&](Operation *op) { return converter.isLegal(op); });
    RewritePatternSet patterns(context);
    patterns.add<Lowering<BlockPtrOp>, Lowering<AdvanceOp>,
                 Lowering<LoadBlockOp>, Lowering<StoreBlockOp>,
                 Lowering<LoadDescOp>, Lowering<StoreDescOp>>(converter,
                                                              context);
    scf::populateSCFStructuralTypeConversions(converter, patterns);
    if (failed(
            applyFullConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace tilefuzz::compiler
