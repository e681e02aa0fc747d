// Registers the dialect, and holds the code that TableGen writes for it.

#include "compiler/dialect/Tile.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/IR/DialectImplementation.h>

#include "compiler/dialect/TileDialect.cpp.inc"
#include "compiler/dialect/TileEnums.cpp.inc"
#include "compiler/dialect/TileInterfaces.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/dialect/TileAttributes.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/TileTypes.cpp.inc"

#define GET_OP_CLASSES
#include "compiler/dialect/TileOps.cpp.inc"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// Prints each layout once, at the top, and `#layoutN` where it is used.
struct LayoutAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attribute, raw_ostream &out) const override {
    if (!isa<LayoutAttr>(attribute))
      return AliasResult::NoAlias;
    out << "layout";
    return AliasResult::FinalAlias;
  }
};

} // namespace

void TileDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/dialect/TileAttributes.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "compiler/dialect/TileTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialect/TileOps.cpp.inc"
      >();
  addInterfaces<LayoutAliases>();
}

Operation *TileDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location location) {
  return arith::ConstantOp::materialize(builder, value, type, location);
}

} // namespace tilefuzz::compiler
