// Deciding the layout of each tile, for the passes that do so or do so again.

#pragma once

#include "compiler/dialect/Tile.h"

namespace tilefuzz::compiler {

/// On an access to memory that has no layout yet: the type that it asks for.
inline constexpr llvm::StringLiteral coalescedAttribute = "tile.coalesced";

/// The layouts that tiles should have, wherever the rules leave a choice.
using Preferences = llvm::DenseMap<mlir::Value, Layout>;

/// Drops all conversions, gives each tile a layout in one walk from operands to
/// users, and converts the operands that need another. Accesses to memory keep
/// the layouts that they have.
void assignLayouts(KernelOp kernel,
                   const Preferences &preferences = Preferences());

bool isAccess(mlir::Operation *op);
/// Whether an access has too few elements for its layout to matter.
bool isSmallAccess(mlir::Operation *op);

} // namespace tilefuzz::compiler
