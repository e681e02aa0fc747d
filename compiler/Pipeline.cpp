// The table of passes.

#include "compiler/Pipeline.h"

#include "compiler/passes/Passes.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/Transforms/Passes.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

struct Row {
  std::string_view stage;
  std::unique_ptr<Pass> (*create)();
  /// Only an optional pass has one.
  std::optional<program::PassRole> role;
};

using Role = program::PassRole;

constexpr auto passTable = std::to_array<Row>({
    {"tile", createLowerBlockPointersPass},
    {"tile", createCanonicalizerPass, Role::CleanUp},
    {"tile", createCSEPass, Role::CleanUp},
    {"tile", createHoistInvariantsPass, Role::Specific},
    {"layout", createUseTensorCoresPass, Role::Specific},
    {"layout", createConvertInRegistersPass, Role::Specific},
    {"layout", createCoalescePass, Role::Layout},
    {"layout", createAssignLayoutsPass},
    {"layout", createPropagateLayoutsPass, Role::Layout},
    {"layout", createConvertInRegistersPass, Role::Specific},
    {"layout", createRematerializePass, Role::Specific},
    {"layout", createCanonicalizerPass, Role::CleanUp},
    {"layout", createCSEPass, Role::CleanUp},
    {"layout", createVectorizePass, Role::Specific},
    {"layout", createStageOperandsPass, Role::Specific},
    {"layout", createPipelineLoopsPass, Role::Pipeliner},
    {"layout", createAllocateSharedPass},
    {"layout", createReuseSharedPass, Role::Specific},
    {"layout", createInsertBarriersPass},
    {"llvm", createLowerToLlvmPass},
});

} // namespace

Pipeline::Pipeline(MLIRContext &context) {
  for (const Row &row : passTable) {
    std::unique_ptr<Pass> pass = row.create();
    steps.push_back({row.stage, pass->getArgument(), row.role.has_value(),
                     std::make_unique<PassManager>(&context)});
    steps.back().passes->addPass(std::move(pass));
  }
}

std::vector<OptionalPass> Pipeline::optionalPasses() {
  std::vector<OptionalPass> passes;
  llvm::StringSet<> seen;
  for (const Row &row : passTable)
    if (row.role)
      if (StringRef name = row.create()->getArgument();
          seen.insert(name).second)
        passes.push_back({row.stage, name, *row.role});
  return passes;
}

LogicalResult Pipeline::run(ModuleOp module, std::string_view stage,
                            const std::set<std::string> &skip,
                            const Hooks &hooks) {
  for (Step &step : steps) {
    if (step.stage != stage ||
        (step.isOptional && skip.contains(std::string(step.name))))
      continue;
    hooks.announce(step.name);
    if (failed(hooks.plant({Site::Place::Before, stage, step.name})) ||
        failed(step.passes->run(module)) ||
        failed(hooks.plant({Site::Place::After, stage, step.name})))
      return failure();
  }
  return success();
}

} // namespace tilefuzz::compiler
