// Works out each finding's state from what the nights saw.

#include "harness/campaign/History.h"

#include "harness/campaign/KnownFile.h"
#include "program/Error.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using State = reports::Finding::State;

struct Track {
  StoredFinding stored;
  bool isListed = false;
  /// Of the last night that saw it, and of the nights before.
  int64_t night = 0;
  std::string version;
  bool fails = false;
  bool failedLastTime = false;
  bool failedEver = false;

  /// Within a night, only a pass on another build undoes a failure.
  void see(const Run &run, const Sighting &seen) {
    reports::Finding &finding = stored.finding;
    if (night == 0)
      finding.hits = 0;
    if (night != run.night) {
      failedLastTime = fails;
      failedEver |= fails;
    }
    fails = seen.hits > 0 ||
            (fails && night == run.night && version == seen.version);
    night = run.night;
    version = seen.version;
    finding.hits += seen.hits;
    if (seen.hits > 0)
      finding.lastSeen = {run.summary.started, seen.version};
    if (finding.firstSeen.time.empty())
      finding.firstSeen = finding.lastSeen;
    finding.state = state();
  }

  /// Such a finding may turn out to be anything.
  bool awaitsTriage() const {
    return stored.finding.ran && stored.finding.waiting;
  }

  /// What an earlier night reported is no news on one that could not retry it.
  void outlive(const Run &run) {
    const reports::Setup &setup = run.summary.setup;
    if (night != 0 && night < run.night && fails && !awaitsTriage() &&
        setup.name == stored.setup.name && setup.arch == stored.setup.arch)
      stored.finding.state = State::Known;
  }

  State state() const {
    if (night != 0 && !fails)
      return State::Fixed;
    if (awaitsTriage())
      return State::New;
    if (isListed || failedLastTime)
      return State::Known;
    return failedEver ? State::Back : State::New;
  }
};

class Reader {
public:
  explicit Reader(const fs::path &campaign) : campaign(campaign) {}

  History read() {
    std::optional<Database> database = Database::forReading(campaign);
    loadFindings();
    for (const Run &run : database ? database->runs() : std::vector<Run>())
      replay(run);
    if (history.nights.empty() && tracks.empty())
      throw InputError(
          fmt::format("there is no campaign in {}", campaign.string()));
    for (auto &[id, track] : tracks)
      if (&wholeOf(track) == &track)
        history.findings.push_back(track.stored);
    llvm::sort(history.findings, [](const auto &a, const auto &b) {
      return std::tie(b.finding.hits, a.finding.id) <
             std::tie(a.finding.hits, b.finding.id);
    });
    return std::move(history);
  }

private:
  const fs::path &campaign;
  History history;
  /// By id.
  std::map<std::string, Track> tracks;

  Track &wholeOf(Track &part) {
    auto whole = tracks.find(part.stored.finding.joinedTo);
    return whole == tracks.end() ||
                   !whole->second.stored.finding.joinedTo.empty()
               ? part
               : whole->second;
  }

  void loadFindings() {
    KnownFile known(KnownFile::of(campaign));
    std::map<std::string, std::string> links;
    for (const FindingFolder &folder : FindingFolder::allIn(campaign))
      try {
        StoredFinding stored = folder.load();
        if (std::optional<std::string> link = known.linkOf(stored))
          links[stored.finding.id] = *link;
        tracks.emplace(stored.finding.id, Track{stored});
      } catch (const InputError &error) {
        history.notices.emplace_back(error.what());
      }
    for (const auto &[id, link] : links) {
      Track &whole = wholeOf(tracks.at(id));
      whole.isListed = true;
      whole.stored.finding.link = link;
      whole.stored.finding.state = whole.state();
    }
  }

  void replay(const Run &run) {
    std::map<Track *, Sighting> seenWhole;
    for (const Sighting &seen : run.sightings)
      if (auto found = tracks.find(seen.finding); found != tracks.end()) {
        Sighting &sum = seenWhole[&wholeOf(found->second)];
        sum.hits += seen.hits;
        sum.version = seen.version;
      }
    reports::Campaign &night = history.nights.emplace_back(run.summary);
    night.night = run.night;
    for (const auto &[track, seen] : seenWhole) {
      track->see(run, seen);
      const reports::Finding &finding = track->stored.finding;
      if (seen.hits > 0)
        night.findings.emplace_back(finding).hits = seen.hits;
      else if (!track->fails && track->failedLastTime)
        night.fixed.push_back(finding);
    }
    for (Track &track : llvm::make_second_range(tracks))
      track.outlive(run);
    sortByHits(night.findings);
    sortByHits(night.fixed);
  }
};

} // namespace

History readHistory(const fs::path &campaign) {
  return Reader(campaign).read();
}

bool isNews(const reports::Finding &finding) {
  return finding.state == State::New || finding.state == State::Back;
}

} // namespace tilefuzz::harness
