// How each op relates the shapes and layouts of its operands and results.

#include "compiler/dialect/Tile.h"

#include <llvm/ADT/Sequence.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

LogicalResult require(Operation *op, bool holds, const char *rule) {
  return holds ? success() : op->emitOpError(rule);
}

/// Whether `to` has no layout, or the one that `map` makes of `from`'s.
bool layoutFollows(Type from, const LinearMap &map, Type to) {
  if (!hasLayout(from) || !isa<RankedTensorType>(to))
    return !hasLayout(to);
  return hasLayout(to) && layoutOf(from).then(map) == layoutOf(to);
}

LogicalResult verifyView(ViewOpInterface view, bool shapesFit) {
  if (!shapesFit)
    return view.emitOpError("cannot give this shape");
  return require(view,
                 layoutFollows(view->getResult(0).getType(),
                               view.getSourceMap(),
                               view->getOperand(0).getType()),
                 "would move elements between threads or registers");
}

LogicalResult verifyCheckedAxes(Operation *op, ArrayRef<int32_t> axes,
                                RankedTensorType window) {
  auto exists = [&](int axis) { return axis >= 0 && axis < window.getRank(); };
  return require(op, llvm::all_of(axes, exists),
                 "checks an axis that the window lacks");
}

bool lacksOnlyAxis(ArrayRef<int64_t> shorter, ArrayRef<int64_t> longer,
                   size_t axis) {
  return axis < longer.size() && shorter.size() + 1 == longer.size() &&
         shorter.take_front(axis) == longer.take_front(axis) &&
         shorter.drop_front(axis) == longer.drop_front(axis + 1);
}

LogicalResult verifyOffsets(Operation *op, ValueRange offsets,
                            BlockPointerType block) {
  return require(op, offsets.size() == shapeOf(block.getWindow()).size(),
                 "needs an offset for each axis");
}

LogicalResult verifyPairs(Operation *op, Type half, Type pairs) {
  if (!lacksOnlyAxis(shapeOf(half), shapeOf(pairs), shapeOf(half).size()) ||
      shapeOf(pairs).back() != 2)
    return op->emitOpError("needs pairs along a last axis of extent 2");
  if (!hasLayout(pairs))
    return require(op, !hasLayout(half), "needs a layout on each side");
  Layout halves = layoutOf(pairs).unpaired();
  return require(op,
                 halves.paired() == layoutOf(pairs) &&
                     withLayout(half, halves) == half,
                 "needs each pair in neighbouring registers");
}

LogicalResult verifyVector(Operation *op, Type tile, unsigned vector) {
  unsigned registers = hasLayout(tile) ? layoutOf(tile).registers.size() : 1;
  return require(op,
                 llvm::isPowerOf2_32(vector) && vector <= registers &&
                     vector * elementBytes(tile) <= widestAccess,
                 "has a vector that fits no instruction");
}

LogicalResult verifySlots(Operation *op, BufferType buffer, Type tile,
                          ArrayRef<int32_t> slots) {
  RankedTensorType held = buffer.getTile();
  if (shapeOf(tile) != held.getShape() ||
      getElementTypeOrSelf(tile) != held.getElementType())
    return op->emitOpError("needs a tile like those of its buffer");
  LinearMap map = mapOf(slots);
  return require(
      op, map.size() == held.getNumElements() && map.reach() == map.size() - 1,
      "needs a slot for each element");
}

LogicalResult verifyCombiner(CombiningOpInterface op) {
  if (op->getNumOperands() == 0 ||
      !llvm::all_equal(llvm::map_range(op->getOperandTypes(), maskOf)))
    return op.emitOpError("needs operands of one shape and layout");
  if (op.getAxis() >= shapeOf(op->getOperand(0)).size())
    return op.emitOpError("names an axis that the operands lack");
  auto elements = [](TypeRange types) {
    return llvm::map_to_vector(
        types, [](Type type) { return getElementTypeOrSelf(type); });
  };
  SmallVector<Type> side = elements(op->getOperandTypes()), sides = side;
  sides.append(side);
  Block &body = op.getCombiner().front();
  auto yield = dyn_cast<YieldOp>(body.getTerminator());
  return require(op,
                 yield && llvm::equal(body.getArgumentTypes(), sides) &&
                     llvm::equal(yield.getOperandTypes(), side) &&
                     elements(op->getResultTypes()) == side,
                 "must combine two scalars of each operand into one");
}

} // namespace

LogicalResult KernelOp::verify() {
  if (int(getArch()) < oldestArch)
    return emitOpError("needs sm_") << oldestArch << " or later";
  return success();
}

LogicalResult KernelOp::verifyRegions() {
  if (!llvm::isPowerOf2_32(getWarps()) || getWarps() > 32)
    return emitOpError("needs a power of two of warps, up to 32");
  if (getDivisors() && getDivisors()->size() != getBody()->getNumArguments())
    return emitOpError("needs a divisor for each argument");
  auto isSound = [&](Type type) {
    if (!llvm::all_of(shapeOf(type), llvm::isPowerOf2_64))
      return false;
    return !hasLayout(type) ||
           layoutOf(type).distributes(
               cast<RankedTensorType>(type).getNumElements(), getWarps());
  };
  WalkResult result = walk([&](Operation *op) -> WalkResult {
    return require(op, llvm::all_of(op->getResultTypes(), isSound),
                   "gives a tile that is not spread evenly over the block");
  });
  return failure(result.wasInterrupted());
}

LinearMap ExpandOp::getSourceMap() {
  return LinearMap::packing(getType().getNumElements() - 1);
}

LogicalResult ExpandOp::verify() {
  ArrayRef<int64_t> shape = getType().getShape();
  return verifyView(*this,
                    lacksOnlyAxis(shapeOf(getSource()), shape, getAxis()) &&
                        shape[getAxis()] == 1);
}

LinearMap BroadcastOp::getSourceMap() {
  ArrayRef<int64_t> shape = shapeOf(getSource());
  SmallVector<int64_t> strides = rowMajorStrides(shape);
  for (auto [extent, stride] : llvm::zip_equal(shape, strides))
    if (extent == 1)
      stride = 0;
  return LinearMap::strided(getType().getShape(), strides);
}

LogicalResult BroadcastOp::verify() {
  auto grows = [](int64_t from, int64_t to) { return from == to || from == 1; };
  return verifyView(
      *this, llvm::all_of_zip(shapeOf(getSource()), shapeOf(getType()), grows));
}

LinearMap TransposeOp::getSourceMap() {
  SmallVector<int64_t> before = rowMajorStrides(shapeOf(getSource())), strides;
  for (int axis : getOrder())
    strides.push_back(before[axis]);
  return LinearMap::strided(getType().getShape(), strides);
}

LogicalResult TransposeOp::verify() {
  ArrayRef<int64_t> before = shapeOf(getSource());
  auto axes = llvm::to_vector(getOrder());
  llvm::sort(axes);
  if (!llvm::equal(axes, llvm::seq<int>(before.size())))
    return emitOpError("must name each axis once");
  auto moved = [&](int axis, int64_t extent) { return before[axis] == extent; };
  return verifyView(*this,
                    llvm::all_of_zip(getOrder(), shapeOf(getType()), moved));
}

LinearMap ReshapeOp::getSourceMap() {
  return LinearMap::packing(getType().getNumElements() - 1);
}

LogicalResult ReshapeOp::verify() {
  return verifyView(*this, getSource().getType().getNumElements() ==
                               getType().getNumElements());
}

LogicalResult FlipOp::verify() {
  return require(*this, getAxis() < getType().getRank(),
                 "names an axis that the operand lacks");
}

LogicalResult JoinOp::verify() {
  return verifyPairs(*this, getFirst().getType(), getType());
}

LogicalResult SplitOp::verify() {
  return verifyPairs(*this, getFirst().getType(), getSource().getType());
}

LogicalResult GatherOp::verify() {
  SmallVector<int64_t> shape(shapeOf(getSource()));
  if (getAxis() >= shape.size() || shapeOf(getType()).size() != shape.size())
    return emitOpError("needs tiles of one rank, which have the axis");
  shape[getAxis()] = getType().getDimSize(getAxis());
  return require(*this,
                 shape == getType().getShape() &&
                     maskOf(getIndices().getType()) == maskOf(getType()),
                 "must give an element for each index, from the same line");
}

LogicalResult CastOp::verify() {
  Type from = getElementTypeOrSelf(getSource());
  Type to = getElementTypeOrSelf(getType());
  if (getRounding() && !(isa<FloatType>(from) && isa<FloatType>(to)))
    return emitOpError("takes a rounding mode only between floats");
  return require(
      *this, from != to && withElement(getSource().getType(), to) == getType(),
      "must change the element type, and nothing else");
}

LogicalResult AddPtrOp::verify() {
  return require(*this, maskOf(getOffsets().getType()) == maskOf(getType()),
                 "needs offsets with the shape and layout of the pointers");
}

LogicalResult LoadOp::verify() {
  if (getOther() && !getMask())
    return emitOpError("has `other` but no mask");
  return verifyVector(*this, getType(), getVector());
}

LogicalResult StoreOp::verify() {
  return verifyVector(*this, getValue().getType(), getVector());
}

LogicalResult AtomicOp::verify() {
  return require(*this,
                 getKind() == AtomicKind::Add ||
                     isa<IntegerType>(getElementTypeOrSelf(getValue())),
                 "can only add floats");
}

LogicalResult BlockPtrOp::verify() {
  RankedTensorType window = getType().getWindow();
  if (window.getElementType() != getBase().getType().getPointee())
    return emitOpError("needs a base that points to the window's elements");
  return require(*this, getNumOperands() == 1 + 3 * window.getRank(),
                 "needs an extent, a stride and an offset for each axis");
}

LogicalResult AdvanceOp::verify() {
  return verifyOffsets(*this, getOffsets(), getType());
}

LogicalResult LoadBlockOp::verify() {
  if (getPadding() == Padding::NaN &&
      !isa<FloatType>(getType().getElementType()))
    return emitOpError("can pad only floats with NaN");
  return verifyCheckedAxes(*this, getCheckedAxes(), getType());
}

LogicalResult StoreBlockOp::verify() {
  return verifyCheckedAxes(*this, getCheckedAxes(), getValue().getType());
}

LogicalResult LoadDescOp::verify() {
  return verifyOffsets(*this, getOffsets(), getBlock().getType());
}

LogicalResult StoreDescOp::verify() {
  return verifyOffsets(*this, getOffsets(), getBlock().getType());
}

MmaForm DotOp::getMmaForm(Type operand) {
  auto kernel = (*this)->getParentOfType<KernelOp>();
  const Gpu &gpu = kernel.getGpu();
  if (isFp8(operand))
    return kernel.getPtx() >= fp8MmaPtx ? gpu.fp8 : MmaForm();
  if (operand.isF32())
    return getTf32() ? gpu.tf32 : MmaForm();
  return operand.isF16()    ? gpu.f16
         : operand.isBF16() ? gpu.bf16
         : operand.isF64()  ? MmaForm()
                            : gpu.i8;
}

bool DotOp::fitsMma(Type operand) {
  return getMmaForm(operand) && getM() >= mmaRows && getN() >= mmaColumns &&
         getK() >= mmaDepth(elementBytes(operand));
}

MmaLayouts DotOp::getMmaLayouts() {
  unsigned warps = (*this)->getParentOfType<KernelOp>().getWarps();
  return mmaLayouts({getBatch(), getM(), getN(), getK(),
                     elementBytes(getOperandElementType())},
                    warps, getByRows());
}

LogicalResult DotOp::verify() {
  SmallVector<int64_t> a(getType().getShape()), b = a;
  a.back() = b[b.size() - 2] = getK();
  if (a != shapeOf(getA()) || b != shapeOf(getB()))
    return emitOpError("needs shapes [M, K], [K, N] and [M, N]");
  Type operand = getOperandElementType(), sum = getType().getElementType();
  if (!(isa<IntegerType>(operand) ? operand.isInteger(8) && sum.isInteger(32)
        : operand.isF64()         ? sum.isF64()
                                  : sum.isF32()))
    return emitOpError("has the wrong accumulator type for its operands");
  if (!getMma())
    return success();
  if (!fitsMma(operand))
    return emitOpError("does not fit the tensor cores");
  if (!hasLayout(getType()))
    return success();
  auto has = [](Value tile, const Layout &layout) {
    return tile.getType() == withLayout(tile.getType(), layout);
  };
  MmaLayouts layouts = getMmaLayouts();
  return require(*this,
                 has(getA(), layouts.a) && has(getB(), layouts.b) &&
                     has(getResult(), layouts.accumulator),
                 "needs the layouts of the tensor cores");
}

LinearMap ReduceOp::getResultMap() {
  auto source = cast<ShapedType>(getSources()[0].getType());
  return LinearMap::packing((source.getNumElements() - 1) ^
                            axisBits(source.getShape(), getAxis()));
}

LogicalResult ReduceOp::verifyRegions() {
  if (failed(verifyCombiner(*this)))
    return failure();
  Type source = getSources()[0].getType();
  for (Type result : getResultTypes()) {
    if (!lacksOnlyAxis(shapeOf(result), shapeOf(source), getAxis()))
      return emitOpError("must remove the axis, and keep the others");
    if (!layoutFollows(source, getResultMap(), result))
      return emitOpError(
          "must leave each result with the threads that held its terms");
  }
  return success();
}

LogicalResult ScanOp::verifyRegions() {
  if (failed(verifyCombiner(*this)))
    return failure();
  return require(*this, llvm::equal(getOperandTypes(), getResultTypes()),
                 "must keep the types of its operands");
}

LogicalResult ConvertLayoutOp::verify() {
  return require(*this,
                 hasLayout(getSource().getType()) && hasLayout(getType()),
                 "needs a layout on each side");
}

LogicalResult WriteSharedOp::verify() {
  return verifySlots(*this, getBuffer().getType(), getValue().getType(),
                     getSlots());
}

LogicalResult ReadSharedOp::verify() {
  return verifySlots(*this, getBuffer().getType(), getType(), getSlots());
}

LogicalResult CopyAsyncOp::verify() {
  if (!(*this)->getParentOfType<KernelOp>().getGpu().hasAsyncCopy)
    return emitOpError("needs a GPU that has cp.async");
  Type tile = pointeesOf(getPointers().getType());
  if (getVector() * elementBytes(tile) < narrowestAsyncCopy)
    return emitOpError("must copy at least 4 bytes at a time");
  return success(
      succeeded(verifyVector(*this, tile, getVector())) &&
      succeeded(verifySlots(*this, getBuffer().getType(), tile, getSlots())));
}

} // namespace tilefuzz::compiler
