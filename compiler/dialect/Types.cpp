// Deriving one type from another, and layouts to and from attributes.

#include "compiler/dialect/Tile.h"

using namespace mlir;

namespace tilefuzz::compiler {

ArrayRef<int64_t> shapeOf(Type type) {
  auto tile = dyn_cast<RankedTensorType>(type);
  return tile ? tile.getShape() : ArrayRef<int64_t>();
}

ArrayRef<int64_t> shapeOf(Value value) { return shapeOf(value.getType()); }

Type withElement(Type like, Type element) {
  if (auto tile = dyn_cast<RankedTensorType>(like))
    return tile.clone(element);
  return element;
}

Type pointeesOf(Type pointers) {
  // The parser asks before anything is verified.
  auto pointer = dyn_cast<PointerType>(getElementTypeOrSelf(pointers));
  return pointer ? withElement(pointers, pointer.getPointee()) : pointers;
}

Type maskOf(Type type) {
  return withElement(type, IntegerType::get(type.getContext(), 1));
}

unsigned elementBytes(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (isa<PointerType>(element))
    return 8;
  return llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
}

bool isFp8(Type element) {
  return isa<Float8E4M3FNType, Float8E5M2Type>(element);
}

bool isTile(Value value) { return isa<RankedTensorType>(value.getType()); }

LinearMap mapOf(ArrayRef<int32_t> images) {
  LinearMap map;
  map.images.assign(images.begin(), images.end());
  return map;
}

DenseI32ArrayAttr imagesOf(MLIRContext *context, const LinearMap &map) {
  return DenseI32ArrayAttr::get(context,
                                llvm::to_vector_of<int32_t>(map.images));
}

bool hasLayout(Type type) {
  auto tile = dyn_cast<RankedTensorType>(type);
  return tile && isa_and_present<LayoutAttr>(tile.getEncoding());
}

Layout layoutOf(Type type) {
  assert(hasLayout(type) && "layouts must be assigned first");
  auto attribute = cast<LayoutAttr>(cast<RankedTensorType>(type).getEncoding());
  return {mapOf(attribute.getRegisters()), mapOf(attribute.getLanes()),
          mapOf(attribute.getWarps())};
}

Type withLayout(Type type, const Layout &layout) {
  auto tile = dyn_cast<RankedTensorType>(type);
  if (!tile)
    return type;
  MLIRContext *context = type.getContext();
  auto write = [&](const LinearMap &map) { return imagesOf(context, map); };
  return tile.cloneWithEncoding(
      LayoutAttr::get(context, write(layout.registers), write(layout.lanes),
                      write(layout.warps)));
}

void retype(Value value, Type type) {
  value.setType(type);
  if (auto constant = value.getDefiningOp<arith::ConstantOp>())
    constant.setValueAttr(cast<DenseElementsAttr>(constant.getValue())
                              .reshape(cast<ShapedType>(type)));
}

Value createFilled(OpBuilder &builder, Location location, Type type,
                   TypedAttr element) {
  if (auto tile = dyn_cast<RankedTensorType>(type))
    element = DenseElementsAttr::get(tile, Attribute(element));
  return arith::ConstantOp::create(builder, location, element);
}

Value createCoordinates(ImplicitLocOpBuilder &builder, ArrayRef<int64_t> shape,
                        int axis) {
  auto type = [&](ArrayRef<int64_t> extents) {
    return RankedTensorType::get(extents, builder.getI32Type());
  };
  SmallVector<int64_t> line(shape.size(), 1);
  line[axis] = shape[axis];
  Value tile = RangeOp::create(builder, type(shape[axis]), 0);
  tile = ReshapeOp::create(builder, type(line), tile);
  return BroadcastOp::create(builder, type(shape), tile);
}

} // namespace tilefuzz::compiler
