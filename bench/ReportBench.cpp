// report-bench: times `tilefuzz report` on a made-up campaign of a given size.

#include "generator/Generator.h"
#include "harness/run/WrongTile.h"
#include "harness/store/Database.h"
#include "harness/store/FindingFolder.h"
#include "harness/workers/Files.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Program.h>

#include <chrono>

using namespace tilefuzz;
using namespace tilefuzz::harness;
namespace cl = llvm::cl;
namespace fs = std::filesystem;

static cl::OptionCategory category("Benchmark options");
static cl::opt<unsigned> programs("programs", cl::desc("Over all runs"),
                                  cl::init(1'000'000), cl::cat(category));
static cl::opt<unsigned> findings("findings", cl::desc("How many findings"),
                                  cl::init(500), cl::cat(category));
static cl::opt<unsigned> nights("nights", cl::desc("How many runs"),
                                cl::init(30), cl::cat(category));
static cl::opt<std::string>
    keep("keep", cl::desc("Make the campaign in this new folder"),
         cl::cat(category));

static const reports::Setup setup = {.target = "builtin",
                                     .name = "builtin",
                                     .arch = "sm_90",
                                     .device = "emulator"};

static std::string idOf(unsigned index) {
  return fmt::format("mismatch-{:08x}", index);
}

/// Larger than most real ones: the program is not minimized, and every third
/// element of a 128 by 128 tile is wrong.
static void saveFinding(const fs::path &campaign, unsigned index,
                        const program::Program &program) {
  reports::WrongTile tile{.buffer = "out", .shape = {128, 128}};
  for (int element = 0; element < 128 * 128; ++element) {
    tile.marks.push_back(element % 3 ? tile.Right : tile.Wrong);
    tile.wrong += element % 3 == 0;
  }
  FindingFolder folder(campaign, idOf(index));
  fs::path root = folder.repro().parent_path();
  for (const char *file : {"minimal.tile", "kernel.py", "log.txt"})
    writeFile(root / file, print(program));
  writeFile(root / wrongTileName, renderWrongTile(tile));
  folder.saveRecord(
      {{{.id = idOf(index),
         .verdict = program::Verdict::Mismatch,
         .signature = fmt::format("mismatch in pass{}", index),
         .ran = true},
        {.blame = fmt::format("pass{}", index),
         .message = fmt::format("out: {} wrong elements", tile.wrong),
         .ops = countOps(program)}},
       setup});
}

/// Each night sees an equal share of new findings, and all the earlier ones.
static Run nightRun(unsigned night, reports::Campaign summary) {
  summary.started =
      fmt::format("2026-{:02}-{:02}T23:00:00Z", 1 + night / 28, 1 + night % 28);
  summary.programs = (int64_t(programs) + night) / nights;
  summary.seconds = 3600;
  summary.verdicts[program::Verdict::Pass] = summary.programs;
  Run run{.id = std::to_string(night),
          .night = night + 1,
          .summary = std::move(summary)};
  for (unsigned index = 0; index < findings * (night + 1) / nights; ++index)
    run.sightings.push_back({idOf(index), 1 + index % 7});
  return run;
}

static void makeCampaign(const fs::path &campaign) {
  reports::Campaign summary{.setup = setup};
  for (unsigned index = 0; index < findings; ++index) {
    program::Program program = generator::generate(index, {});
    for (const std::string &feature : features(program))
      ++summary.features[feature];
    saveFinding(campaign, index, program);
  }
  Database database = Database::forWriting(campaign);
  for (unsigned night = 0; night < nights; ++night)
    database.save(nightRun(night, summary));
}

int main(int count, char **words) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(count, words);
  ScratchDirectory scratch;
  std::string campaign = keep.empty() ? scratch.path().string() : keep;
  makeCampaign(campaign);

  std::string tool = binaryDirectory() / "tilefuzz";
  std::optional<llvm::sys::ProcessStatistics> usage;
  auto start = std::chrono::steady_clock::now();
  int status =
      llvm::sys::ExecuteAndWait(tool, {tool, "report", campaign}, std::nullopt,
                                {}, 0, 0, nullptr, nullptr, &usage);
  std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  if (status != 0 || !usage)
    return 1;
  fmt::print("{} programs, {} findings, {} nights: {:.2f} s, {:.2f} s of CPU, "
             "{} MiB\n",
             programs.getValue(), findings.getValue(), nights.getValue(),
             elapsed.count(),
             std::chrono::duration<double>(usage->TotalTime).count(),
             usage->PeakMemory >> 10);
}
