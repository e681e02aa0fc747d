// recall: the CPU time until default campaigns find the corpus's bugs again.
// docs/recall.md gives the method.

#include "bench/BenchMain.h"
#include "bench/Recall.h"
#include "harness/campaign/Lanes.h"
#include "harness/targets/Registry.h"
#include "harness/workers/Files.h"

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

/// In CPU seconds, for judging. The campaigns have confirmed each hang.
static constexpr double deadline = 10;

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

/// `recalls` has one for each campaign.
static void printTimes(const std::set<std::string> &causes,
                       llvm::ArrayRef<Recall> recalls) {
  auto timeOf = [](const Recall &recall, const std::string &cause) {
    auto found = recall.times.find(cause);
    return found == recall.times.end() ? INFINITY : found->second;
  };
  fmt::print("CPU seconds, by build and then by seed\n");
  for (const std::string &cause : causes) {
    for (auto [index, recall] : llvm::enumerate(recalls))
      fmt::print("{:>6}{}", shown(timeOf(recall, cause)),
                 (index + 1) % seeds.size() == 0 ? " |" : "");
    fmt::print(" {}\n", cause);
  }
  for (auto [number, binary] : llvm::enumerate(builds)) {
    std::vector<double> all;
    for (const Recall &recall :
         recalls.slice(number * seeds.size(), seeds.size()))
      for (const std::string &cause : causes)
        all.push_back(timeOf(recall, cause));
    int64_t found =
        llvm::count_if(all, [](double time) { return std::isfinite(time); });
    double median = medianOf(all);
    fmt::print("{}: finds {:.1f} of {} causes ({:.0f}%); the median is {} s\n",
               binary, double(found) / seeds.size(), causes.size(),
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
  harness::Rig rig =
      harness::openRig({.target = {.spec = target, .arch = chosen},
                        .device = "emulator",
                        .compile = {.timeout = deadline}});
  harness::UpstreamCauses catalogue(harness::UpstreamCauses::shipped(),
                                    rig.setup());
  std::set<std::string> causes = catalogue.presentOn(rig);
  if (causes.empty())
    throw InputError("no catalogued cause shows on this target");

  inParallel(campaigns.size(), [&](size_t index) { watch(campaigns[index]); });
  std::vector<Recall> recalls(campaigns.size());
  inParallel(campaigns.size(), [&](size_t index) {
    harness::Rig own = rig.clone();
    recalls[index] = recallOf(own, catalogue, campaigns[index].home, budget);
  });
  for (const Recall &recall : recalls)
    for (const fs::path &file : recall.unlabelled)
      fmt::print(stderr, "{} gets no label\n", file.string());
  printTimes(causes, recalls);
  return 0;
}

int main(int argc, char **argv) {
  return benchMain(argc, argv, category,
                   "How soon campaigns find the causes of known cases\n", run);
}
