// Copies findings first and runs last, so that a merge that is cut short can be
// run again.

#include "harness/campaign/Merge.h"

#include "harness/campaign/History.h"
#include "harness/campaign/KnownFile.h"
#include "harness/triage/Recognition.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

struct Source {
  fs::path folder;
  std::vector<Run> runs;
};

struct Held {
  StoredFinding stored;
  Features features;
};

class Merger {
public:
  Merger(fs::path folder, const fs::path &knownFile)
      : out(std::move(folder)), database(Database::forWriting(out)) {
    KnownFile::choose(database, knownFile);
    bool hasBacklog = !listDirectory(out / "backlog").empty();
    for (Held &each : load(out))
      // Those of the sources are copied afresh.
      if (standsForBacklog(each.stored.finding) && !hasBacklog)
        FindingFolder(out, each.stored.finding.id).remove();
      else
        held.emplace(each.stored.finding.id, std::move(each));
  }

  std::vector<std::string> notices;

  void merge(std::vector<Source> sources) {
    std::map<std::string, int64_t> nights;
    int64_t tonight = 1;
    for (const Run &run : database.runs()) {
      nights[run.id] = run.night;
      tonight = run.night + 1;
    }
    std::vector<Run> runs;
    for (Source &source : sources) {
      std::map<std::string, std::string> ids = takeFindings(source);
      for (Run &run : source.runs) {
        run.night = nights.try_emplace(run.id, tonight).first->second;
        std::erase_if(run.sightings,
                      [&](auto &seen) { return !ids.contains(seen.finding); });
        for (Sighting &seen : run.sightings)
          seen.finding = ids.at(seen.finding);
        runs.push_back(std::move(run));
      }
    }
    database.save(runs);
    saveHits();
  }

private:
  fs::path out;
  Database database;
  /// By id.
  std::map<std::string, Held> held;

  std::vector<Held> load(const fs::path &campaign) {
    std::vector<Held> all;
    for (const FindingFolder &folder : FindingFolder::allIn(campaign))
      try {
        all.push_back(
            {folder.load(), features(program::parseFile(folder.repro()))});
      } catch (const InputError &error) {
        notices.emplace_back(error.what());
      }
    return all;
  }

  /// From the source's ids to ours. Each choice is noted, so that it stands
  /// when repros have changed.
  std::map<std::string, std::string> takeFindings(const Source &source) {
    std::map<std::string, std::string> ids;
    for (const Held &theirs : load(source.folder)) {
      const reports::Finding &finding = theirs.stored.finding;
      std::string key =
          fmt::format("merged {} {}", source.runs.front().id, finding.id);
      std::string id = database.note(key);
      if (standsForBacklog(finding))
        notices.push_back(fmt::format(
            "failures await triage in {}; a campaign there takes them up",
            source.folder.string()));
      if (!held.contains(id) || standsForBacklog(finding))
        id = findHome(theirs);
      take(FindingFolder(fs::path(finding.repro).parent_path()), theirs, id);
      database.setNote(key, id);
      ids[finding.id] = id;
    }
    return ids;
  }

  std::string findHome(const Held &theirs) const {
    for (const auto &[id, ours] : held)
      if (continues(ours.stored.setup, theirs.stored.setup) &&
          haveSameCause(ours.stored.finding, ours.features,
                        theirs.stored.finding, theirs.features))
        return id;
    return FindingFolder::freeId(out, theirs.stored);
  }

  void take(const FindingFolder &from, const Held &theirs,
            const std::string &id) {
    FindingFolder folder(out, id);
    auto [entry, isNew] = held.try_emplace(id, theirs);
    Held &ours = entry->second;
    if (isNew || isBetterRepro(theirs.stored.finding, ours.stored.finding)) {
      std::string joinedTo = isNew ? "" : ours.stored.finding.joinedTo;
      if (!isNew)
        folder.saveDuplicate(program::parseFile(folder.repro()));
      folder.copyCase(from);
      ours = theirs;
      ours.stored.finding.id = id;
      ours.stored.finding.joinedTo = joinedTo;
      folder.saveRecord(ours.stored);
    } else if (readFile(from.repro()) != readFile(folder.repro())) {
      folder.saveDuplicate(program::parseFile(from.repro()));
    }
    for (const fs::path &duplicate : from.duplicates())
      folder.saveDuplicate(program::parseFile(duplicate));
  }

  void saveHits() {
    std::map<std::string, int64_t> hits;
    for (const Run &run : database.runs())
      for (const Sighting &seen : run.sightings)
        hits[seen.finding] += seen.hits;
    for (auto &[id, each] : held)
      if (hits.contains(id) &&
          std::exchange(each.stored.finding.hits, hits[id]) != hits[id])
        FindingFolder(out, id).saveRecord(each.stored);
  }
};

} // namespace

std::vector<std::string> mergeCampaigns(const std::vector<std::string> &folders,
                                        const fs::path &out,
                                        const fs::path &knownFile) {
  std::vector<Source> sources;
  for (const std::string &folder : folders) {
    std::error_code ignored;
    if (fs::equivalent(folder, out, ignored))
      continue;
    std::optional<Database> database = Database::forReading(folder);
    if (!database)
      throw InputError(fmt::format("there is no campaign in {}", folder));
    if (std::vector<Run> runs = database->runs(); !runs.empty())
      sources.push_back({folder, std::move(runs)});
  }
  Merger merger(out, knownFile);
  merger.merge(std::move(sources));
  return std::move(merger.notices);
}

} // namespace tilefuzz::harness
