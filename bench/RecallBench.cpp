// recall: the CPU time until default campaigns find the corpus's bugs again.
// docs/recall.md gives the method.

#include "bench/BenchMain.h"
#include "bench/Recall.h"
#include "harness/campaign/Lanes.h"
#include "harness/targets/Registry.h"
#include "harness/workers/Files.h"
#include "program/Text.h"

#include <cmath>

using namespace tilefuzz;
using namespace tilefuzz::bench;
namespace cl = llvm::cl;
namespace fs = std::filesystem;

static cl::OptionCategory category("Options");
static cl::opt<std::string> target("target", cl::desc("The compiler (triton)"),
                                   cl::init("triton"), cl::cat(category));
static cl::opt<std::string> arch("arch", cl::desc("Its architecture (sm_90)"),
                                 cl::init("sm_90"), cl::cat(category));
static cl::list<std::string>
    cases("cases", cl::desc("Cases, or folders of them (corpus/upstream)"),
          cl::CommaSeparated, cl::list_init<std::string>({"corpus/upstream"}),
          cl::cat(category));
static cl::list<std::string>
    builds("tilefuzz", cl::desc("The binaries to compare (this build's)"),
           cl::CommaSeparated, cl::cat(category));
static cl::list<uint64_t>
    seeds("seed", cl::desc("One campaign for each (1,2,3)"), cl::CommaSeparated,
          cl::list_init<uint64_t>({1, 2, 3}), cl::cat(category));
static cl::opt<unsigned> budget("seconds",
                                cl::desc("CPU time of each campaign (7200)"),
                                cl::init(7200), cl::cat(category));
static cl::opt<std::string>
    out("out", cl::desc("Keep the campaigns here, or take them from here"),
        cl::value_desc("DIR"), cl::Required, cl::cat(category));
static cl::opt<unsigned> jobs("j", cl::desc("Campaigns at a time (1)"),
                              cl::init(1), cl::Prefix, cl::cat(category));

using Cases = std::map<std::string, program::Program>;

static Cases readCases() {
  Cases all;
  for (fs::path given : cases)
    for (const fs::path &file : fs::is_directory(given)
                                    ? harness::listDirectory(given)
                                    : std::vector{given})
      if (file.extension() == ".tile" &&
          !all.emplace(file.stem(), program::parseFile(file)).second)
        throw InputError(
            fmt::format("two cases are named {}", file.stem().string()));
  return all;
}

static Causes findCauses(harness::Rig &rig, const Cases &all) {
  Causes causes;
  for (const auto &[name, program] : all)
    if (causes.add(rig, name, program))
      fmt::print(stderr, "{} fails\n", name);
  return causes;
}

static std::vector<WatchedCampaign> planCampaigns() {
  if (builds.empty())
    builds.push_back(harness::binaryDirectory() / "tilefuzz");
  std::vector<WatchedCampaign> campaigns;
  for (auto [number, binary] : llvm::enumerate(builds)) {
    if (!fs::is_regular_file(binary))
      throw InputError(fmt::format("there is no file {}", binary));
    for (uint64_t seed : seeds)
      campaigns.push_back(
          {fs::canonical(binary),
           {"--target", target, "--arch", arch, "--device", "emulator", "-j",
            "1", "--seed", std::to_string(seed)},
           double(budget),
           fs::absolute(out.getValue()) /
               fmt::format("build-{}-seed-{}", number + 1, seed)});
  }
  return campaigns;
}

static std::string shown(double seconds) {
  return std::isinf(seconds) ? "-" : fmt::format("{:.0f}", seconds);
}

/// `times` is by campaign, and then by cause.
static void printTimes(const Causes &causes,
                       llvm::ArrayRef<std::vector<double>> times) {
  fmt::print("CPU seconds, by build and then by seed\n");
  for (auto [cause, name] : llvm::enumerate(causes.names())) {
    for (auto [index, each] : llvm::enumerate(times))
      fmt::print("{:>6}{}", shown(each[cause]),
                 (index + 1) % seeds.size() == 0 ? " |" : "");
    fmt::print(" {}\n", name);
  }
  for (auto [number, binary] : llvm::enumerate(builds)) {
    std::vector<double> all;
    for (const auto &each : times.slice(number * seeds.size(), seeds.size()))
      llvm::append_range(all, each);
    int64_t found =
        llvm::count_if(all, [](double time) { return std::isfinite(time); });
    double median = medianOf(all);
    fmt::print("{}: finds {:.1f} of {} causes ({:.0f}%); the median is {} s\n",
               binary, double(found) / seeds.size(), causes.names().size(),
               100.0 * found / all.size(),
               std::isinf(median) ? fmt::format("over {}", budget.getValue())
                                  : shown(median));
  }
}

static void inParallel(size_t count, llvm::function_ref<void(size_t)> task) {
  std::atomic<size_t> next = 0;
  harness::Lanes lanes;
  lanes.run(static_cast<int>(std::max(jobs.getValue(), 1U)), [&](int) {
    for (size_t index = 0; !lanes.shouldStop() && (index = next++) < count;)
      task(index);
  });
  if (harness::interrupted())
    throw harness::Interrupted();
}

static int run() {
  harness::Arch chosen = harness::Arch::parse(arch);
  if (!chosen)
    throw InputError(
        fmt::format("'{}' is no architecture; one is sm_90", arch.getValue()));
  std::vector<WatchedCampaign> campaigns = planCampaigns();
  harness::Rig rig = harness::openRig(
      {.target = {.spec = target, .arch = chosen}, .device = "emulator"});
  Cases all = readCases();
  if (llvm::none_of(llvm::make_second_range(all), [&](const auto &each) {
        return isFinding(rig.run(each).verdict);
      }))
    throw InputError("none of the cases fails on this target");

  inParallel(campaigns.size(), [&](size_t index) { watch(campaigns[index]); });
  Causes causes = findCauses(rig, all);
  if (causes.names().empty())
    throw EnvironmentError("none of the cases fails again");
  std::vector<std::vector<double>> times(campaigns.size());
  inParallel(campaigns.size(), [&](size_t index) {
    harness::Rig own = rig.clone();
    times[index] = timesToFind(own, causes, campaigns[index].home);
    // A kept campaign may have run for longer.
    std::ranges::replace_if(
        times[index], [](double time) { return time > budget; }, INFINITY);
  });
  printTimes(causes, times);
  return 0;
}

int main(int argc, char **argv) {
  return benchMain(argc, argv, category,
                   "How soon campaigns find the causes of known cases\n", run);
}
