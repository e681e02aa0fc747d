// Places a run after the earlier ones, and saves it as it goes.

#include "harness/store/Journal.h"

#include "harness/store/History.h"
#include "reports/Json.h"

#include <fmt/format.h>

#include <ctime>
#include <random>

namespace tilefuzz::harness {

std::string versionOf(const reports::Setup &setup) {
  static constexpr size_t digits = 10;
  for (const char *key : {"commit", "library"})
    if (auto found = setup.identity.find(key); found != setup.identity.end()) {
      llvm::StringRef hash = found->second;
      hash = hash.drop_front(hash.rfind(':') + 1).take_front(digits);
      return fmt::format("{} ({})", setup.release, hash.str());
    }
  return setup.release;
}

/// Not by fmt, whose chrono header in release 10 does not compile with
/// Clang 21.
static std::string timeNow() {
  std::time_t now = std::time(nullptr);
  std::tm parts = {};
  std::array<char, 32> text = {};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ",
                                     gmtime_r(&now, &parts))};
}

std::string shareOf(uint64_t seed, int64_t shard, int64_t shards) {
  return fmt::format("{} {}/{}", seed, shard, shards);
}

/// The one that follows `earlier`.
static Run nextRun(llvm::ArrayRef<Run> earlier, bool drawsPrograms) {
  std::random_device entropy;
  return {
      .id = fmt::format("{:08x}{:08x}{:08x}", entropy(), entropy(), entropy()),
      .night = earlier.empty()
                   ? 1
                   : earlier.back().night +
                         (earlier.back().hasEnded() && drawsPrograms),
      .summary = {.started = timeNow(),
                  .end = reports::Campaign::End::Unfinished,
                  .drawsPrograms = drawsPrograms}};
}

static void publishIn(const std::filesystem::path &campaign,
                      reports::Campaign &summary) {
  History history = readHistory(campaign);
  summary.outcome = history.outcomeFor(summary);
  reports::Campaign &night = history.nights.back();
  summary.findings = std::move(night.findings);
  summary.fixed = std::move(night.fixed);
  summary.waiting = night.waiting;
  summary.damage = std::move(night.damage);
  storeFile(campaign / "summary.json", reports::render(summary));
}

void Journal::noteFailedStart(const std::filesystem::path &campaign,
                              bool drawsPrograms) {
  if (!isPlainFile(campaign / "campaign.db"))
    return;
  Database database = Database::forWriting(campaign);
  std::vector<Run> earlier = database.runs();
  if (earlier.empty())
    return;
  Run failed = nextRun(earlier, drawsPrograms);
  // A run that was cut short can still be resumed.
  failed.sequence = earlier.back().sequence;
  failed.summary.setup = earlier.back().summary.setup;
  database.save(failed);
  publishIn(campaign, failed.summary);
}

Journal::Journal(std::filesystem::path folder, std::string sequence,
                 bool drawsPrograms, const std::filesystem::path &knownFile)
    : campaign(std::move(folder)), database(Database::forWriting(campaign)) {
  if (drawsPrograms || !knownFile.empty())
    KnownFile::choose(database, campaign, knownFile);

  std::vector<Run> earlier = database.runs();
  run = nextRun(earlier, drawsPrograms);
  run.sequence = std::move(sequence);
  for (const Run &each : llvm::reverse(earlier)) {
    if (each.sequence != run.sequence ||
        (each.hasEnded() && !each.summary.interrupted))
      break;
    run.position = std::max(run.position, each.position);
    tried += each.summary.programs;
  }
}

void Journal::checkpoint(reports::Campaign now, std::vector<Sighting> sightings,
                         int64_t drawn) {
  now.findings.clear();
  database.save(Run{run.id, run.night, run.sequence, run.position + drawn,
                    std::move(now), std::move(sightings)});
}

void Journal::publish(reports::Campaign &summary) const {
  publishIn(campaign, summary);
}

} // namespace tilefuzz::harness
