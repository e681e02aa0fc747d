// pass-firing: the share of default programs whose PTX each optional pass of
// the in-tree compiler changes.

#include "bench/BenchMain.h"
#include "bench/CodeChange.h"
#include "compiler/Gaps.h"
#include "generator/Generator.h"
#include "harness/campaign/Lanes.h"
#include "harness/targets/Registry.h"
#include "reports/Json.h"

using namespace tilefuzz;
using namespace tilefuzz::harness;
using bench::CodeChange;
namespace cl = llvm::cl;
namespace json = llvm::json;

static cl::OptionCategory category("Options");
static cl::opt<unsigned> count("count", cl::desc("How many programs (200)"),
                               cl::init(200), cl::cat(category));
static cl::opt<uint64_t> firstSeed("seed", cl::desc("The first seed"),
                                   cl::cat(category));
static cl::list<std::string> chosen("pass", cl::desc("Only these passes"),
                                    cl::CommaSeparated, cl::cat(category));
static cl::opt<int> arch("arch", cl::desc("80, 89 or 90"), cl::init(90),
                         cl::cat(category));
static cl::opt<unsigned> jobs("j", cl::desc("Workers at once (1)"), cl::init(1),
                              cl::Prefix, cl::cat(category));
static cl::opt<bool> asJson("json", cl::desc("Print JSON"), cl::cat(category));

namespace {

/// The row that skips nothing, and so shows that the compiler repeats itself.
constexpr std::string_view control = "(none)";

struct Row {
  std::string pass;
  int64_t changed = 0;
  int64_t otherInstructions = 0;
  /// The seeds that do not compile without the pass.
  std::vector<uint64_t> failed;
};

class Survey {
public:
  explicit Survey(const std::vector<std::string> &listed) {
    for (const std::string &pass :
         chosen.empty() ? listed : std::vector(chosen.begin(), chosen.end())) {
      if (!llvm::is_contained(listed, pass))
        throw InputError(fmt::format("'{}' is not one of the passes {}", pass,
                                     fmt::join(listed, ", ")));
      rows.push_back({pass});
    }
    if (chosen.empty())
      rows.push_back({std::string(control)});
  }

  void add(Target &target, uint64_t seed) {
    program::Program program =
        generator::generate(seed, {.without = compiler::unwantedFeatures()});
    Compilation all = target.compile(program, {.assemble = false});
    if (all.failure) {
      std::unique_lock lock(mutex);
      failed.push_back(seed);
      return;
    }
    for (Row &row : rows) {
      Compilation without =
          target.compile(program, {.assemble = false, .skip = {row.pass}});
      CodeChange change =
          without.failure
              ? CodeChange::None
              : bench::changeBetween(all.artifact, without.artifact);
      std::unique_lock lock(mutex);
      row.changed += change != CodeChange::None;
      row.otherInstructions += change == CodeChange::Instructions;
      if (without.failure)
        row.failed.push_back(seed);
    }
  }

  std::string text() const {
    std::string text = fmt::format("{:<32}{:>10}{:>20}\n", "pass", "changes",
                                   "other instructions");
    for (const Row &row : rows)
      text += fmt::format("{:<32}{:>9.1f}%{:>19.1f}%{}\n", row.pass,
                          100 * share(row.changed),
                          100 * share(row.otherInstructions), list(row.failed));
    return text + fmt::format("{} programs{}\n", unsigned(count), list(failed));
  }

  json::Object fields() const {
    json::Array passes;
    for (const Row &row : rows)
      passes.push_back(
          json::Object{{"pass", row.pass},
                       {"changes", share(row.changed)},
                       {"other_instructions", share(row.otherInstructions)},
                       {"not_compiled", row.failed}});
    return json::Object{{"programs", unsigned(count)},
                        {"not_compiled", failed},
                        {"passes", std::move(passes)}};
  }

private:
  std::mutex mutex;
  std::vector<Row> rows;
  std::vector<uint64_t> failed;

  static double share(int64_t programs) { return double(programs) / count; }

  static std::string list(const std::vector<uint64_t> &seeds) {
    return seeds.empty() ? ""
                         : fmt::format("  (not compiled: the seeds {})",
                                       fmt::join(seeds, ", "));
  }
};

} // namespace

static int run() {
  if (count == 0 || jobs == 0)
    throw InputError("--count and -j must be at least 1");
  std::unique_ptr<Target> builtin = openTarget({.arch = arch.getValue()});
  Survey survey(builtin->info().optionalPasses);
  std::atomic<uint64_t> next = 0;
  Lanes lanes;
  lanes.run(static_cast<int>(jobs), [&](int) {
    std::unique_ptr<Target> target = builtin->clone();
    for (uint64_t index = 0; !lanes.shouldStop() && (index = next++) < count;)
      survey.add(*target, firstSeed + index);
  });
  if (interrupted())
    throw Interrupted();
  fmt::print("{}", asJson ? reports::render(survey.fields()) : survey.text());
  return 0;
}

int main(int argc, char **argv) {
  return bench::benchMain(argc, argv, category,
                          "How often each optional pass changes the PTX\n",
                          run);
}
