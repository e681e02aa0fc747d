// Rewrites block pointers to tiles of pointers and masks.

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

/// Each element's coordinate in the window. It is broadcast before anything is
/// computed from it, so that no layout has to be converted on the way.
Value coordinates(ImplicitLocOpBuilder &builder, RankedTensorType window,
                  int axis) {
  SmallVector<int64_t> shape = {window.getDimSize(axis)};
  auto type = [&] {
    return RankedTensorType::get(shape, builder.getI32Type());
  };
  Value tile = RangeOp::create(builder, type(), 0);
  for (int other = 0; other < window.getRank(); ++other)
    if (other != axis) {
      shape.insert(shape.begin() + other, 1);
      tile = ExpandOp::create(builder, type(), tile, other);
    }
  shape.assign(window.getShape());
  return widen(builder, BroadcastOp::create(builder, type(), tile));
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
    Value inWindow = coordinates(builder, window, axis);
    Value index =
        arith::AddIOp::create(builder, inWindow, splat(block.offsets[axis]));
    Value offsets =
        arith::MulIOp::create(builder, index, splat(block.strides[axis]));
    access.pointers = AddPtrOp::create(builder, access.pointers, offsets);
    if (llvm::is_contained(checkedAxes, axis)) {
      check(arith::CmpIPredicate::sge, index,
            arith::ConstantIntOp::create(builder, 0, 64));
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

struct LowerBlockPtr : OpConversionPattern<BlockPtrOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(BlockPtrOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    SmallVector<Value> parts = {adaptor.getBase()};
    for (Value index : adaptor.getOperands().drop_front())
      parts.push_back(widen(builder, index));
    rewriter.replaceOpWithMultiple(op, {parts});
    return success();
  }
};

struct LowerAdvance : OpConversionPattern<AdvanceOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(AdvanceOp op, OneToNOpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    SmallVector<Value> parts = adaptor.getBlock();
    auto offsets = MutableArrayRef(parts).take_back(op.getOffsets().size());
    for (auto [offset, step] : llvm::zip_equal(offsets, adaptor.getOffsets()))
      offset = arith::AddIOp::create(builder, offset, widen(builder, step[0]));
    rewriter.replaceOpWithMultiple(op, {parts});
    return success();
  }
};

struct LowerLoadBlock : OpConversionPattern<LoadBlockOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(LoadBlockOp op, OneToNOpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    RankedTensorType window = op.getType();
    auto [pointers, mask] =
        buildAccess({op.getLoc(), rewriter}, Parts(adaptor.getBlock()), window,
                    op.getCheckedAxes());
    Value other;
    if (mask && op.getPadding())
      other =
          createFilled(rewriter, op.getLoc(), window,
                       paddingValue(*op.getPadding(), window.getElementType()));
    rewriter.replaceOpWithNewOp<LoadOp>(op, pointers, mask, other);
    return success();
  }
};

struct LowerStoreBlock : OpConversionPattern<StoreBlockOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(StoreBlockOp op, OneToNOpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto [pointers, mask] =
        buildAccess({op.getLoc(), rewriter}, Parts(adaptor.getBlock()),
                    op.getValue().getType(), op.getCheckedAxes());
    rewriter.replaceOpWithNewOp<StoreOp>(op, pointers, adaptor.getValue()[0],
                                         mask);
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
    patterns.add<LowerBlockPtr, LowerAdvance, LowerLoadBlock, LowerStoreBlock>(
        converter, context);
    scf::populateSCFStructuralTypeConversions(converter, patterns);
    if (failed(
            applyFullConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace tilefuzz::compiler
