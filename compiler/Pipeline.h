// The MLIR passes in their order, with the planted faults that were asked for.

#pragma once

#include "compiler/Compiler.h"
#include "compiler/faults/Faults.h"

#include <mlir/Pass/PassManager.h>

namespace tilefuzz::compiler {

class Pipeline {
public:
  Pipeline(mlir::MLIRContext &context, llvm::ArrayRef<const Fault *> faults);

  static std::vector<OptionalPass> optionalPasses();

  /// Runs the passes of `stage`, each announced first and verified afterwards.
  /// A failure has been reported to the context's diagnostic handler.
  mlir::LogicalResult
  run(mlir::ModuleOp module, std::string_view stage,
      const std::set<std::string> &skip,
      llvm::function_ref<void(std::string_view pass)> announce);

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
