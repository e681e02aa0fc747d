// The `tile` dialect, and the questions that passes ask about its types.

#pragma once

#include "compiler/Gpus.h"
#include "compiler/layout/Layout.h"

#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Math/IR/Math.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/PatternMatch.h>
#include <mlir/IR/TypeUtilities.h>

namespace tilefuzz::compiler {

/// Empty for a scalar.
llvm::ArrayRef<int64_t> shapeOf(mlir::Type type);
llvm::ArrayRef<int64_t> shapeOf(mlir::Value value);
/// A scalar or tile with the shape and layout of `like`.
mlir::Type withElement(mlir::Type like, mlir::Type element);
/// What a load through a pointer, or a tile of them, gives.
mlir::Type pointeesOf(mlir::Type pointers);
/// The i1 scalar or tile with this shape and layout.
mlir::Type maskOf(mlir::Type type);
/// The size in memory of one element of a scalar or tile.
unsigned elementBytes(mlir::Type type);
bool isFp8(mlir::Type element);

bool isTile(mlir::Value value);
bool hasLayout(mlir::Type type);
/// The layout of a tile that has one.
Layout layoutOf(mlir::Type type);
/// A scalar stays as it is: every thread holds it.
mlir::Type withLayout(mlir::Type type, const Layout &layout);

/// Sets the layout of a value, and of its attribute if it is a constant.
void retype(mlir::Value value, mlir::Type type);

/// Linear maps are kept in attributes as their images.
LinearMap mapOf(llvm::ArrayRef<int32_t> images);
mlir::DenseI32ArrayAttr imagesOf(mlir::MLIRContext *context,
                                 const LinearMap &map);

/// On an `scf.for`: how deeply to pipeline it, whatever the kernel says.
inline constexpr llvm::StringLiteral stagesAttribute = "tile.stages";

/// A constant scalar or tile, filled with `element`.
mlir::Value createFilled(mlir::OpBuilder &builder, mlir::Location location,
                         mlir::Type type, mlir::TypedAttr element);
/// The i32 tile in which each element is its own coordinate on `axis`.
mlir::Value createCoordinates(mlir::ImplicitLocOpBuilder &builder,
                              llvm::ArrayRef<int64_t> shape, int axis);

} // namespace tilefuzz::compiler

#include "compiler/dialect/TileDialect.h.inc"
#include "compiler/dialect/TileEnums.h.inc"
#include "compiler/dialect/TileInterfaces.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/dialect/TileAttributes.h.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/TileTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler/dialect/TileOps.h.inc"
