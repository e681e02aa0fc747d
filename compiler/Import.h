// Translates a Program into the `tile` dialect.

#pragma once

#include "program/Program.h"

#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinOps.h>

namespace tilefuzz::compiler {

/// A module with one `tile.kernel`. The dialect must be loaded in `context`.
mlir::OwningOpRef<mlir::ModuleOp> importProgram(mlir::MLIRContext &context,
                                                const program::Program &program,
                                                int arch, int ptx);

/// Builds a unary, binary, ternary or comparing op on operands of `dtype`.
mlir::Value importArithmetic(mlir::ImplicitLocOpBuilder &builder,
                             program::OpKind kind, program::DType dtype,
                             mlir::ValueRange operands);

} // namespace tilefuzz::compiler
