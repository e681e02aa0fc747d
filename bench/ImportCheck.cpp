// import-check: imports Triton's unoptimised IR of generated programs, and
// counts those that keep their oracle result.

#include "bench/RoundTrip.h"
#include "generator/Generator.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>

using namespace tilefuzz;
using bench::Likeness;
namespace cl = llvm::cl;

static cl::OptionCategory category("Check options");
static cl::opt<unsigned> count("count", cl::desc("How many programs"),
                               cl::init(1000), cl::cat(category));
static cl::opt<uint64_t> firstSeed("seed", cl::desc("The first seed"),
                                   cl::cat(category));
static cl::opt<std::string> profile("profile", cl::desc("The profile"),
                                    cl::init("default"), cl::cat(category));
static cl::opt<std::string> target("target", cl::desc("A Triton 3.6"),
                                   cl::init("triton"), cl::cat(category));
static cl::opt<bool> prints("print", cl::desc("Also print the imported cases"),
                            cl::cat(category));

/// In the order of Likeness.
static constexpr std::array labels = {"same",
                                      "same as printed",
                                      "tighter",
                                      "looser",
                                      "miscompiled by the front end",
                                      "different",
                                      "not imported",
                                      "refused by the front end"};

int main(int argc, char **argv) try {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv);
  bench::RoundTripper roundTrip(target);
  std::array<int, labels.size()> counts = {};
  for (uint64_t seed = firstSeed; seed < firstSeed + count; ++seed) {
    auto [likeness, detail, text, buffers] =
        roundTrip(generator::generate(seed, {profile}));
    ++counts[size_t(likeness)];
    if (prints)
      fmt::print("{}", text);
    if (likeness != Likeness::Same)
      fmt::print(stderr, "seed {}: {}: {}\n", seed, labels[size_t(likeness)],
                 detail);
  }
  for (auto [label, programs] : llvm::zip_equal(labels, counts))
    fmt::print("{:<30}{:6}\n", label, programs);
  return counts[size_t(Likeness::Different)] +
             counts[size_t(Likeness::NotImported)] >
         0;
} catch (const std::exception &error) {
  fmt::print(stderr, "import-check: {}\n", error.what());
  return 2;
}
