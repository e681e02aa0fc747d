// kernel-speed: times the same cases on the GPU, as the in-tree compiler and as
// Triton compile them.

#include "bench/BenchMain.h"
#include "bench/GpuKernel.h"
#include "bench/Tolerance.h"
#include "harness/targets/Registry.h"
#include "harness/workers/Files.h"
#include "program/Element.h"
#include "program/Text.h"
#include "reports/Json.h"

using namespace tilefuzz;
using namespace tilefuzz::bench;
using namespace tilefuzz::harness;
namespace cl = llvm::cl;
namespace json = llvm::json;

static cl::OptionCategory category("Options");
static cl::list<std::string> files(cl::Positional, cl::desc("CASE.tile..."),
                                   cl::OneOrMore, cl::cat(category));
static cl::opt<std::string> peer("peer", cl::desc("The other target (triton)"),
                                 cl::init("triton"), cl::cat(category));
static cl::list<std::string> skip("skip",
                                  cl::desc("In-tree passes to leave out"),
                                  cl::CommaSeparated, cl::cat(category));
static cl::opt<bool> asJson("json", cl::desc("Print JSON"), cl::cat(category));

/// The targets take turns, so that a drifting clock meets both.
static constexpr int rounds = 5;
static constexpr int launchesPerRound = 100;
/// Triton's `exp` and division are approximate, and the orders of sums differ.
static constexpr Tolerance agreement = {.relative = 1e-5};

static program::Artifact compile(Target &target, const std::string &file,
                                 const program::Program &program,
                                 const CompileOptions &options = {}) {
  Compilation compilation = target.compile(program, options);
  if (compilation.failure)
    throw InputError(fmt::format("{} does not compile {}: {}",
                                 target.info().name, file,
                                 compilation.failure->message));
  return std::move(compilation.artifact);
}

/// Output elements that differ, or that were not written at all.
static int64_t countWrong(const program::Program &program,
                          const program::Memory &inputs,
                          const program::Memory &ours,
                          const program::Memory &theirs) {
  int64_t wrong = 0;
  for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
    program::DType dtype = program.typeOf(parameter.value).dtype;
    wrong += findBeyond(agreement, dtype, ours[index], theirs[index]).count();
    if (isOutput(parameter))
      wrong +=
          findBeyond({}, dtype, theirs[index], inputs[index]).flip().count();
  }
  return wrong;
}

static double median(std::vector<double> values) {
  llvm::sort(values);
  return values[values.size() / 2];
}

namespace {

struct Measurement {
  /// Medians, in microseconds.
  double builtin = 0;
  double peer = 0;
  int64_t wrong = 0;
};

} // namespace

static Measurement measure(const Gpu &gpu, Target &builtin, Target &other,
                           const std::string &file) {
  program::Program program = program::parseFile(file);
  program::Artifact ourCode =
      compile(builtin, file, program, {.skip = {skip.begin(), skip.end()}});
  program::Artifact theirCode = compile(other, file, program);
  const program::Memory inputs = materialize(program, 0);
  GpuKernel ours(gpu, ourCode);
  GpuKernel theirs(gpu, theirCode);
  int64_t wrong =
      countWrong(program, inputs, ours.run(inputs), theirs.run(inputs));

  ours.time(launchesPerRound);
  theirs.time(launchesPerRound);
  std::vector<double> ourTimes;
  std::vector<double> theirTimes;
  for (int round = 0; round < rounds; ++round) {
    llvm::append_range(ourTimes, ours.time(launchesPerRound));
    llvm::append_range(theirTimes, theirs.time(launchesPerRound));
  }
  return {median(ourTimes), median(theirTimes), wrong};
}

/// The exit status is 1 if the outputs of a case disagree.
static int run() {
  Gpu gpu;
  std::unique_ptr<Target> builtin =
      openTarget({.arch = gpu.arch, .onGpu = true});
  std::unique_ptr<Target> other =
      openTarget({.spec = peer, .arch = gpu.arch, .onGpu = true});
  for (const std::string &pass : skip)
    if (!llvm::is_contained(builtin->info().optionalPasses, pass))
      throw InputError(fmt::format("there is no optional pass '{}'", pass));
  std::string otherName = other->info().name + " " + other->info().release;
  FILE *table = asJson ? stderr : stdout;
  fmt::print(table, "{:<28}{:>14}{:>16}{:>8}\n", gpu.model, "builtin",
             otherName, "speed");
  json::Array cases;
  bool agree = true;
  for (const std::string &file : files) {
    Measurement result = measure(gpu, *builtin, *other, file);
    double speed = result.peer / result.builtin;
    fmt::print(table, "{:<28}{:>11.1f} us{:>13.1f} us{:>7.0f}%{}\n",
               std::filesystem::path(file).stem().string(), result.builtin,
               result.peer, 100 * speed,
               result.wrong == 0
                   ? ""
                   : fmt::format("  {} elements disagree", result.wrong));
    cases.push_back(json::Object{{"file", reports::textToJSON(file)},
                                 {"builtin_us", result.builtin},
                                 {"peer_us", result.peer},
                                 {"speed", speed},
                                 {"disagreeing", result.wrong}});
    agree &= result.wrong == 0;
  }
  if (asJson)
    fmt::print("{}",
               reports::render(json::Object{{"gpu", gpu.model},
                                            {"peer", otherName},
                                            {"cases", std::move(cases)}}));
  return agree ? 0 : 1;
}

int main(int argc, char **argv) {
  return benchMain(argc, argv, category,
                   "The in-tree compiler's kernels beside Triton's\n", run);
}
