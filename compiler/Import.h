// Translates a Program into the `tile` dialect.

#pragma once

#include "program/Program.h"

#include <mlir/IR/BuiltinOps.h>

namespace tilefuzz::compiler {

/// A module with one `tile.kernel`. The dialect must be loaded in `context`.
mlir::OwningOpRef<mlir::ModuleOp> importProgram(mlir::MLIRContext &context,
                                                const program::Program &program,
                                                int arch);

} // namespace tilefuzz::compiler
