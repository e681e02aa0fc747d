// known-findings: whether a known bug hides a new one, and whether it stays
// known itself. docs/triage.md gives the method.

#include "bench/BenchMain.h"
#include "bench/FaultSearch.h"
#include "bench/KnownNights.h"
#include "harness/campaign/Lanes.h"
#include "program/Text.h"

#include <deque>

using namespace tilefuzz;
using namespace tilefuzz::bench;
namespace cl = llvm::cl;
namespace fs = std::filesystem;

static cl::OptionCategory category("Options");
static cl::opt<uint64_t>
    seed("seed",
         cl::desc("Seed of the first run; the second uses the next (1)"),
         cl::init(1), cl::cat(category));
static cl::list<std::string> only("fault", cl::desc("Only these faults"),
                                  cl::CommaSeparated, cl::cat(category));
static cl::opt<unsigned>
    finds("finds",
          cl::desc("At most this many failing programs per fault and run (10)"),
          cl::init(10), cl::cat(category));
static cl::opt<unsigned> cap("count", cl::desc("Programs per run (3000)"),
                             cl::init(3000), cl::cat(category));
static cl::opt<std::string>
    cache("programs",
          cl::desc("Keep the failing programs here, or take them from here"),
          cl::value_desc("DIR"), cl::cat(category));
static cl::opt<bool> noPairs("no-pairs",
                             cl::desc("Only the second run of each fault"),
                             cl::cat(category));
static cl::opt<unsigned> jobs("j", cl::desc("Parallel jobs (1)"), cl::init(1),
                              cl::Prefix, cl::cat(category));

/// By fault, for those that make kernels fail.
using Failing = std::map<std::string, Programs>;

static Failing search(uint64_t nightsSeed) {
  FaultSearch found = searchFaults({.seed = nightsSeed,
                                    .faults = {only.begin(), only.end()},
                                    .cap = cap,
                                    .kernelFinds = finds,
                                    .jobs = static_cast<int>(jobs),
                                    .timeout = 1});
  Failing failing;
  for (const SoughtFault &fault : found.faults)
    for (const Find &find : fault.ofKernels)
      failing[fault.name].push_back(find.program);
  return failing;
}

static Failing failingPrograms(uint64_t nightsSeed) {
  if (cache.empty())
    return search(nightsSeed);
  fs::path folder = fs::path(cache.getValue()) / std::to_string(nightsSeed);
  if (!fs::exists(folder))
    for (const auto &[fault, programs] : search(nightsSeed))
      for (auto [index, each] : llvm::enumerate(programs))
        harness::writeFile(folder / fault / fmt::format("{:04}.tile", index),
                           print(each));
  Failing failing;
  for (const fs::path &fault : harness::listDirectory(folder))
    for (const fs::path &file : harness::listDirectory(fault))
      if (only.empty() || llvm::is_contained(only, fault.filename()))
        failing[fault.filename()].push_back(program::parseFile(file));
  return failing;
}

namespace {

class Score {
public:
  void add(const std::string &measure, bool isRight, const std::string &what) {
    std::unique_lock lock(mutex);
    ++counts[measure].second;
    counts[measure].first += isRight;
    if (!isRight)
      fmt::print("miss: {}: {}\n", measure, what);
    std::fflush(stdout);
  }

  void print() const {
    for (const auto &[measure, count] : counts)
      fmt::print("{}: {} of {} ({:.1f}%)\n", measure, count.first, count.second,
                 100.0 * count.first / count.second);
  }

private:
  std::mutex mutex;
  std::map<std::string, std::pair<int, int>> counts;
};

constexpr std::array memories = {
    std::pair(Memory::Folder, "in one folder"),
    std::pair(Memory::KnownFile, "by the known file")};

} // namespace

static void tryAgain(KnownNights &nights, const FirstNight &first,
                     const Programs &programs, Score &score) {
  for (auto [memory, how] : memories) {
    std::vector<reports::Finding> news =
        nights.runLater(first, memory, {first.fault}, programs);
    score.add(fmt::format("stays known, {}", how), news.empty(),
              news.empty() ? "" : first.fault + ": " + news.front().signature);
  }
}

/// With one program, which fails by the second fault and not by the first.
static void tryPair(KnownNights &nights, const FirstNight &first,
                    const std::string &second, const Programs &programs,
                    Score &score) {
  std::string pair = first.fault + ", then " + second;
  auto own = llvm::find_if(programs, [&](const program::Program &each) {
    return nights.passesWith(first.fault, each);
  });
  for (auto [memory, how] : memories) {
    Programs one = {own == programs.end() ? programs.front() : *own};
    score.add(fmt::format("new once the first is fixed, {}", how),
              !nights.runLater(first, memory, {second}, one).empty(), pair);
    score.add(
        fmt::format("new beside the first, {}", how),
        !nights.runLater(first, memory, {second, first.fault}, one).empty(),
        own == programs.end() ? pair + " (no program is its alone)" : pair);
  }
}

static int run() {
  Failing before = failingPrograms(seed);
  Failing after = failingPrograms(seed + 1);
  std::deque<FirstNight> firsts;
  for (const std::string &fault : llvm::make_first_range(before))
    if (after.contains(fault))
      firsts.emplace_back(fault);

  std::vector<KnownNights> lanes(std::max(jobs.getValue(), 1U));
  auto forEachFault = [&](auto work) {
    std::atomic<size_t> next = 0;
    harness::Lanes threads;
    threads.run(static_cast<int>(lanes.size()), [&](int lane) {
      for (size_t index = 0;
           !threads.shouldStop() && (index = next++) < firsts.size();)
        work(lanes[lane], firsts[index]);
    });
    if (harness::interrupted())
      throw harness::Interrupted();
  };
  Score score;
  forEachFault([&](KnownNights &nights, FirstNight &first) {
    nights.runFirst(first, before.at(first.fault));
    tryAgain(nights, first, after.at(first.fault), score);
  });
  forEachFault([&](KnownNights &nights, const FirstNight &second) {
    for (const FirstNight &first : firsts)
      if (!noPairs && &first != &second)
        tryPair(nights, first, second.fault, after.at(second.fault), score);
  });
  int64_t findings = 0;
  for (const FirstNight &first : firsts)
    findings += first.findings;
  fmt::print("{} faults gave {} findings on their first runs\n", firsts.size(),
             findings);
  score.print();
  return 0;
}

int main(int argc, char **argv) {
  return benchMain(argc, argv, category,
                   "Whether a known planted fault hides another\n", run);
}
