// The table of passes.

#include "compiler/Pipeline.h"

#include "compiler/passes/Passes.h"

#include <mlir/Transforms/Passes.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

struct Row {
  std::string_view stage;
  std::unique_ptr<Pass> (*create)();
};

constexpr auto passTable = std::to_array<Row>({
    {"tile", createLowerBlockPointersPass},
    {"tile", createCanonicalizerPass},
    {"tile", createCSEPass},
    {"layout", createAssignLayoutsPass},
    {"layout", createCanonicalizerPass},
    {"layout", createCSEPass},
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
        if (fault->pass == name && fault->place == place) {
          passes->addPass(createFaultPass(*fault));
          ++planted;
        }
    };
    plant(Fault::Place::Before);
    passes->addPass(std::move(pass));
    plant(Fault::Place::After);
    steps.push_back({row.stage, name, std::move(passes)});
  }
  assert(planted == faults.size() && "a fault must name a pass that runs once");
}

LogicalResult Pipeline::run(ModuleOp module, std::string_view stage,
                            function_ref<void(std::string_view)> announce) {
  for (Step &step : steps) {
    if (step.stage != stage)
      continue;
    announce(step.name);
    if (failed(step.passes->run(module)))
      return failure();
  }
  return success();
}

} // namespace tilefuzz::compiler
