// The MLIR passes in their order.

#pragma once

#include "compiler/Compiler.h"
#include "compiler/faults/Faults.h"

#include <mlir/Pass/PassManager.h>

namespace tilefuzz::compiler {

class Pipeline {
public:
  explicit Pipeline(mlir::MLIRContext &context);

  static std::vector<OptionalPass> optionalPasses();

  /// What goes on around the passes.
  struct Hooks {
    llvm::function_ref<void(std::string_view pass)> announce;
    /// Runs the faults that are planted there.
    llvm::function_ref<mlir::LogicalResult(const Site &)> plant;
  };

  /// Runs the passes of `stage`, each announced first and verified afterwards.
  /// A failure has been reported to the context's diagnostic handler.
  mlir::LogicalResult run(mlir::ModuleOp module, std::string_view stage,
                          const std::set<std::string> &skip,
                          const Hooks &hooks);

private:
  struct Step {
    std::string_view stage;
    std::string_view name;
    bool isOptional;
    std::unique_ptr<mlir::PassManager> passes;
  };
  std::vector<Step> steps;
};

} // namespace tilefuzz::compiler
