// Where values come from, through loops and branches.

#pragma once

#include "compiler/dialect/Tile.h"

namespace tilefuzz::compiler {

bool isControlFlow(mlir::Operation *op);

/// The arguments of a block of a loop, less its counter.
mlir::ValueRange carriedArguments(mlir::Block &block);

/// What control flow may pass to `value`, or else the operands of its op. A
/// loop's counter and the kernel's parameters have none.
llvm::SmallVector<mlir::Value> sourcesOf(mlir::Value value);

/// The tiles that cheap ops make from scalars, such as most offsets and masks.
/// Making one again costs less than converting its layout.
llvm::DenseSet<mlir::Value> findRebuildable(KernelOp kernel);

/// Erases what no effect depends on, and what `for` loops carry for nothing.
void eraseDeadCode(KernelOp kernel);

} // namespace tilefuzz::compiler
