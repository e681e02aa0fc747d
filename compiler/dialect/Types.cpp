// Deriving one type from another, and layouts to and from attributes.

#include "compiler/dialect/Tile.h"

using namespace mlir;

namespace tilefuzz::compiler {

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

bool hasLayout(Type type) {
  auto tile = dyn_cast<RankedTensorType>(type);
  return tile && isa_and_present<LayoutAttr>(tile.getEncoding());
}

Layout layoutOf(Type type) {
  assert(hasLayout(type) && "layouts must be assigned first");
  auto attribute = cast<LayoutAttr>(cast<RankedTensorType>(type).getEncoding());
  auto read = [](ArrayRef<int32_t> images) {
    LinearMap map;
    map.images.assign(images.begin(), images.end());
    return map;
  };
  return {read(attribute.getRegisters()), read(attribute.getLanes()),
          read(attribute.getWarps())};
}

Type withLayout(Type type, const Layout &layout) {
  auto tile = dyn_cast<RankedTensorType>(type);
  if (!tile)
    return type;
  MLIRContext *context = type.getContext();
  auto write = [&](const LinearMap &map) {
    return DenseI32ArrayAttr::get(context,
                                  llvm::to_vector_of<int32_t>(map.images));
  };
  return tile.cloneWithEncoding(
      LayoutAttr::get(context, write(layout.registers), write(layout.lanes),
                      write(layout.warps)));
}

Value createFilled(OpBuilder &builder, Location location, Type type,
                   TypedAttr element) {
  if (auto tile = dyn_cast<RankedTensorType>(type))
    element = DenseElementsAttr::get(tile, Attribute(element));
  return arith::ConstantOp::create(builder, location, element);
}

} // namespace tilefuzz::compiler
