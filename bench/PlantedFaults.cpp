// planted-faults: the programs that a campaign needs to find each fault.

#include "bench/BenchMain.h"
#include "bench/FaultSearch.h"
#include "harness/workers/Files.h"
#include "program/Text.h"
#include "reports/Json.h"

using namespace tilefuzz;
using namespace tilefuzz::bench;
using program::Verdict;
namespace cl = llvm::cl;
namespace json = llvm::json;

static cl::OptionCategory category("Options");
static cl::list<uint64_t> seeds("seed", cl::desc("A campaign for each (1)"),
                                cl::CommaSeparated, cl::cat(category));
static cl::list<std::string> faults("fault", cl::desc("Only these faults"),
                                    cl::CommaSeparated, cl::cat(category));
static cl::opt<unsigned> cap("count", cl::desc("The most programs (5000)"),
                             cl::init(5000), cl::cat(category));
static cl::opt<double> seconds("seconds",
                               cl::desc("The most time for each campaign"),
                               cl::cat(category));
static cl::opt<double> timeout("timeout",
                               cl::desc("CPU seconds for one compile (10)"),
                               cl::cat(category));
static cl::opt<int> arch("arch", cl::desc("80, 89 or 90"), cl::init(90),
                         cl::cat(category));
static cl::opt<bool>
    noDryRun("no-dry-run",
             cl::desc("Compile every program with every fault, and not only "
                      "with those that the compiler says it would set off"),
             cl::cat(category));
static cl::opt<std::string>
    folder("save", cl::desc("Keep each first find as DIR/VERDICT/FAULT.tile"),
           cl::value_desc("DIR"), cl::cat(category));
static cl::opt<unsigned> jobs("j", cl::desc("Parallel jobs (1)"), cl::init(1),
                              cl::Prefix, cl::cat(category));
static cl::opt<bool> asJson("json", cl::desc("Print JSON"), cl::cat(category));

namespace {

struct Totals {
  int found = 0;
  int missedByTolerance = 0;
  /// A test that only compares outputs may or may not notice these.
  int creditedToTolerance = 0;

  explicit Totals(const FaultSearch &search) {
    for (const auto &[name, byOracle, byTolerance, _] : search.faults) {
      found += byOracle.has_value();
      missedByTolerance += byOracle && !byTolerance;
      creditedToTolerance +=
          byTolerance && (byTolerance->verdict == Verdict::Race ||
                          byTolerance->verdict == Verdict::Fault);
    }
  }
};

} // namespace

static json::Value fieldsOf(const std::optional<Find> &find) {
  if (!find)
    return nullptr;
  return json::Object{{"programs", find->programs},
                      {"verdict", std::string(name(find->verdict))},
                      {"message", reports::textToJSON(find->message)},
                      {"seed", std::to_string(find->seed)}};
}

static json::Value fieldsOf(uint64_t seed, const FaultSearch &search) {
  json::Array rows;
  for (const SoughtFault &fault : search.faults)
    rows.push_back(json::Object{{"fault", fault.name},
                                {"oracle", fieldsOf(fault.byOracle)},
                                {"tolerance", fieldsOf(fault.byTolerance)}});
  Totals totals(search);
  return json::Object{{"seed", std::to_string(seed)},
                      {"programs", search.programs},
                      {"found", totals.found},
                      {"median", medianPrograms(search.faults)},
                      {"missed_by_tolerance", totals.missedByTolerance},
                      {"credited_to_tolerance", totals.creditedToTolerance},
                      {"failing_without_a_fault", search.failing},
                      {"faults", std::move(rows)}};
}

static std::string cellOf(const std::optional<Find> &find) {
  return find ? fmt::format("{:>6} {}", find->programs, name(find->verdict))
              : "     - missed";
}

static std::string describe(uint64_t seed, const FaultSearch &search) {
  std::string text =
      fmt::format("{:<36}{:<22}{}\n", fmt::format("seed {}", seed), "oracle",
                  "tolerance of 1e-2");
  for (const SoughtFault &fault : search.faults)
    text += fmt::format("{:<36}{:<22}{}\n", fault.name, cellOf(fault.byOracle),
                        cellOf(fault.byTolerance));
  Totals totals(search);
  std::optional<double> median = medianPrograms(search.faults);
  text += fmt::format("Found {} of {} in {} programs; the median is {}.\n"
                      "The tolerance misses {} of those, and is credited with "
                      "{} races and illegal accesses.\n",
                      totals.found, search.faults.size(), search.programs,
                      median ? fmt::format("{}", *median) : "beyond that",
                      totals.missedByTolerance, totals.creditedToTolerance);
  if (!search.failing.empty())
    text += fmt::format("These seeds fail without any fault: {}\n",
                        fmt::join(search.failing, ", "));
  return text;
}

static void save(const FaultSearch &search) {
  for (const SoughtFault &fault : search.faults)
    if (const std::optional<Find> &find = fault.byOracle)
      harness::writeFile(std::filesystem::path(folder.getValue()) /
                             name(find->verdict) / (fault.name + ".tile"),
                         print(find->program));
}

/// The exit status is 1 if a fault was not found.
static int run() {
  if (cap == 0 || jobs == 0)
    throw InputError("--count and -j must be at least 1");
  if (seeds.empty())
    seeds.push_back(1);
  json::Array campaigns;
  bool foundAll = true;
  for (uint64_t seed : seeds) {
    FaultSearch search = searchFaults({.seed = seed,
                                       .faults = {faults.begin(), faults.end()},
                                       .cap = cap,
                                       .seconds = seconds,
                                       .jobs = static_cast<int>(jobs),
                                       .arch = arch,
                                       .timeout = timeout,
                                       .usesDryRun = !noDryRun});
    foundAll &= Totals(search).found == search.faults.size();
    campaigns.push_back(fieldsOf(seed, search));
    fmt::print(asJson ? stderr : stdout, "{}", describe(seed, search));
    if (!folder.empty())
      save(search);
  }
  if (asJson)
    fmt::print("{}", reports::render(
                         json::Object{{"campaigns", std::move(campaigns)}}));
  return foundAll ? 0 : 1;
}

int main(int argc, char **argv) {
  return benchMain(argc, argv, category,
                   "How soon a campaign finds each planted fault\n", run);
}
