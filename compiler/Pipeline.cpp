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
  bool isOptional = false;
};

constexpr bool optional = true;

constexpr auto passTable = std::to_array<Row>({
    {"tile", createLowerBlockPointersPass},
    {"tile", createCanonicalizerPass, optional},
    {"tile", createCSEPass, optional},
    {"layout", createAssignLayoutsPass},
    {"layout", createCanonicalizerPass, optional},
    {"layout", createCSEPass, optional},
    {"layout", createAllocateSharedPass},
    {"layout", createInsertBarriersPass},
    {"llvm", createLowerToLlvmPass},
});

} // namespace

Pipeline::Pipeline(MLIRContext &context, ArrayRef<const Fault *> faults) {
  size_t planted = 0;
  for (const Row &row : passTable) {
    std::unique_ptr<Pass> pass = row.create();
    std::string_view name = pass->getArgument();
    auto passes = std::make_unique<PassManager>(&context);
    auto plant = [&](Fault::Place place) {
      for (const Fault *fault : faults)
        if (fault->stage == row.stage && fault->pass == name &&
            fault->place == place) {
          passes->addPass(createFaultPass(*fault));
          ++planted;
        }
    };
    plant(Fault::Place::Before);
    passes->addPass(std::move(pass));
    plant(Fault::Place::After);
    steps.push_back({row.stage, name, row.isOptional, std::move(passes)});
  }
  assert(planted == faults.size() && "a fault must name a pass of its stage");
}

std::vector<OptionalPass> Pipeline::optionalPasses() {
  std::vector<OptionalPass> passes;
  llvm::StringSet<> seen;
  for (const Row &row : passTable)
    if (row.isOptional)
      if (StringRef name = row.create()->getArgument();
          seen.insert(name).second)
        passes.push_back({row.stage, name});
  return passes;
}

LogicalResult Pipeline::run(ModuleOp module, std::string_view stage,
                            const std::set<std::string> &skip,
                            function_ref<void(std::string_view)> announce) {
  for (Step &step : steps) {
    if (step.stage != stage ||
        (step.isOptional && skip.contains(std::string(step.name))))
      continue;
    announce(step.name);
    if (failed(step.passes->run(module)))
      return failure();
  }
  return success();
}

} // namespace tilefuzz::compiler
