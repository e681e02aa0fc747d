// launch-artifacts: runs saved artifacts on the GPU for a sanitizer to watch,
// and prints a line for each that it took to the end.

#include "bench/BenchMain.h"
#include "bench/GpuKernel.h"
#include "harness/run/SavedArtifact.h"

using namespace tilefuzz;
namespace cl = llvm::cl;

static cl::OptionCategory category("Options");
static cl::list<std::string> files(cl::Positional,
                                   cl::desc("FILE.artifact.json..."),
                                   cl::OneOrMore, cl::cat(category));

static int run() {
  bench::Gpu gpu;
  for (const std::string &file : files) {
    harness::SavedArtifact saved = harness::SavedArtifact::load(file);
    bench::GpuKernel kernel(gpu, saved.artifact);
    bool isRight = true;
    for (size_t set = 0; set < saved.program.inputSets(); ++set) {
      if (harness::interrupted())
        throw harness::Interrupted();
      program::Memory memory = kernel.run(materialize(saved.program, set));
      oracle::Prediction prediction(saved.program, set, saved.contract);
      isRight &= !prediction.undefined() && prediction.compare(memory).empty();
    }
    fmt::print("launched {} {}\n", isRight ? "pass" : "mismatch", file);
    std::fflush(stdout);
  }
  return 0;
}

int main(int argc, char **argv) {
  return bench::benchMain(argc, argv, category,
                          "Runs artifacts on the GPU, in this process\n", run);
}
