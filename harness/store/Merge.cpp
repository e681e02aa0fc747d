// Copies findings first and runs last, so that a merge that is cut short can be
// run again.

#include "harness/store/Merge.h"

#include "harness/store/History.h"
#include "harness/store/Journal.h"
#include "harness/triage/Cause.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/Sequence.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using End = reports::Campaign::End;

struct Source {
  fs::path folder;
  std::vector<Run> runs;
  std::vector<Exemplar> findings;
  /// From its ids to ours.
  std::map<std::string, std::string> homes;
};

/// `readHistory` reports those that are damaged.
std::vector<Exemplar> soundFindingsIn(const fs::path &campaign) {
  std::vector<Exemplar> all;
  for (const FindingFolder &folder : FindingFolder::allIn(campaign))
    try {
      all.push_back(folder.loadWithRepro());
    } catch (const InputError &) {
      continue;
    }
  return all;
}

/// Its last run takes along what only the folder knows.
Source readSource(const std::string &folder) {
  std::optional<Database> database = Database::forReading(folder);
  if (!database)
    throw InputError(fmt::format("there is no campaign in {}", folder));
  Source source{folder, database->runs(), soundFindingsIn(folder)};
  if (source.runs.empty())
    throw InputError(fmt::format("no run is on record in {}", folder));
  reports::Campaign last = readHistory(folder).nights.back();
  source.runs.back().summary.waiting = last.waiting;
  source.runs.back().summary.damage = last.damage;
  for (Run &run : source.runs)
    run.summary.shard = run.summary.shard.empty()
                            ? folder
                            : fmt::format("{}: {}", folder, run.summary.shard);
  return source;
}

class Merger {
public:
  explicit Merger(const MergeOptions &options)
      : options(options), out(options.out),
        database(Database::forWriting(out)) {
    KnownFile::choose(database, out, options.knownFile);
    bool hasBacklog = !listDirectory(out / "backlog").empty();
    for (Exemplar &each : soundFindingsIn(out))
      // Those of the sources are copied afresh.
      if (std::string id = each.stored.finding.id;
          standsForBacklog(each.stored.finding) && !hasBacklog)
        FindingFolder(out, id).remove();
      else
        held.emplace(id, std::move(each));
  }

  void merge(std::vector<Source> sources) {
    std::vector<Run> before = database.runs();
    for (const Run &run : before) {
      nights[run.id] = run.night;
      tonight = run.night + 1;
    }
    // Shards that come late join the last night, even if an earlier one missed
    // them, since only the last is judged.
    isLate =
        !before.empty() && llvm::all_of(sources, [&](const Source &source) {
          return llvm::all_of(source.runs, [&](const Run &run) {
            return nights.contains(run.id) || wasMissed(run);
          });
        });
    if (isLate)
      tonight = before.back().night;

    for (Source &source : sources)
      findOldHomes(source);
    for (Source &source : sources)
      takeFindings(source);
    std::vector<Run> runs;
    for (Source &source : sources)
      for (Run &run : source.runs) {
        run.night = nights.try_emplace(run.id, tonight).first->second;
        for (std::string &id : run.summary.regressions)
          id = source.homes.contains(id) ? source.homes.at(id) : "";
        for (Sighting &seen : run.sightings)
          seen.finding = source.homes.contains(seen.finding)
                             ? source.homes.at(seen.finding)
                         : isFindingId(seen.finding) ? ""
                                                     : seen.finding;
        std::erase_if(run.sightings, [](const Sighting &seen) {
          return seen.finding.empty();
        });
        runs.push_back(std::move(run));
      }
    std::vector<std::string> arrived = addMissing(runs, before);
    database.save(runs, arrived);
    saveHits();
  }

private:
  const MergeOptions &options;
  fs::path out;
  Database database;
  /// By id.
  std::map<std::string, Exemplar> held;
  /// By the id of a run.
  std::map<std::string, int64_t> nights;
  int64_t tonight = 1;
  /// Whether it brings no runs but those that a night has missed.
  bool isLate = false;
  /// For those of ours that tonight's runs have tried, whether any failed.
  std::map<std::string, bool> failsTonight;

  std::string missingId(int64_t shard) const {
    return "missing " +
           shareOf(options.seed.value_or(0), shard, options.shards);
  }

  bool isOfShard(const Run &run, int64_t shard) const {
    return options.seed &&
           run.sequence.starts_with(
               shareOf(*options.seed, shard, options.shards) + " ");
  }

  bool wasMissed(const Run &run) const {
    return llvm::any_of(llvm::seq<int64_t>(options.shards), [&](int64_t shard) {
      return isOfShard(run, shard) && nights.contains(missingId(shard));
    });
  }

  /// Gives the ids of the places that were kept for shards, and are now filled.
  std::vector<std::string> addMissing(std::vector<Run> &runs,
                                      llvm::ArrayRef<Run> before) const {
    std::vector<std::string> arrived;
    for (int64_t shard = 0; options.seed && shard < options.shards; ++shard) {
      // With a fixed seed, a shard's folder may hold only an earlier night.
      auto counts = [&](const Run &run) {
        return isOfShard(run, shard) &&
               (run.night == tonight ||
                (isLate && !nights.contains(missingId(shard))));
      };
      if (llvm::any_of(runs, counts) || llvm::any_of(before, counts))
        arrived.push_back(missingId(shard));
      else
        runs.push_back(
            {.id = missingId(shard),
             .night = tonight,
             .summary = {.seed = *options.seed,
                         .end = End::Missing,
                         .shard =
                             shard == 0
                                 ? fmt::format("shard 0 or {}", options.shards)
                                 : fmt::format("shard {}", shard)}});
    }
    return arrived;
  }

  void noteTonight(const Source &source, const std::string &theirId) {
    for (const Run &run : source.runs)
      for (const Sighting &seen : run.sightings)
        if (seen.finding == theirId && run.night == source.runs.back().night &&
            !nights.contains(run.id))
          failsTonight[source.homes.at(theirId)] |= seen.hits > 0;
  }

  /// A record without keys goes by its id, which another shard's bug may have
  /// too. An earlier merge has then left a note.
  void findOldHomes(Source &source) {
    for (const Exemplar &theirs : source.findings) {
      const reports::Finding &finding = theirs.stored.finding;
      std::string home = database.note(noteOf(source, finding));
      bool hasKeys = finding.keys.front() != finding.id;
      for (const auto &[id, ours] : held)
        if (hasKeys && continues(ours.stored.setup, theirs.stored.setup) &&
            shareKey(ours.stored.finding, finding))
          home = id;
      if (held.contains(home) && !standsForBacklog(finding)) {
        source.homes[finding.id] = home;
        noteTonight(source, finding.id);
      }
    }
  }

  static std::string noteOf(const Source &source,
                            const reports::Finding &finding) {
    return fmt::format("merged {} {}", source.runs.front().id,
                       finding.keys.front());
  }

  /// No compiler is at hand. So one of ours takes a finding only if a shard has
  /// seen it fail tonight, or they are evidently one and it has not passed.
  bool mayTake(const Exemplar &ours, const Exemplar &theirs,
               const std::set<std::string> &spread) const {
    const reports::Finding &own = ours.stored.finding;
    const reports::Finding &other = theirs.stored.finding;
    if (!continuesOnAnyArch(ours.stored.setup, theirs.stored.setup))
      return false;
    // A run on several architectures joins the very same error across them.
    if (const std::string &arch = ours.stored.setup.arch;
        arch != theirs.stored.setup.arch && !other.otherArchs.contains(arch) &&
        !own.otherArchs.contains(theirs.stored.setup.arch) &&
        !(hasTellingSignature(own) && spread.contains(arch)))
      return false;
    if (standsForBacklog(own) || standsForBacklog(other))
      return own.signature == other.signature;
    if (auto tried = failsTonight.find(own.id); tried != failsTonight.end())
      return tried->second && haveSameCause(ours, theirs);
    return own.signature == other.signature &&
           ((hasTellingSignature(own) && haveEachOthersTraits(ours, theirs)) ||
            (own.message == other.message &&
             print(ours.repro) == print(theirs.repro)));
  }

  void takeFindings(Source &source) {
    std::set<std::string> spread;
    for (const reports::ArchShare &share : source.runs.back().summary.archs)
      spread.insert(share.setup.arch);
    for (const Exemplar &theirs : source.findings) {
      const reports::Finding &finding = theirs.stored.finding;
      // What the shard has told apart, with its compiler, stays apart.
      auto same = llvm::find_if(held, [&](const auto &each) {
        if (source.homes.contains(finding.id))
          return each.first == source.homes.at(finding.id);
        return !llvm::is_contained(llvm::make_second_range(source.homes),
                                   each.first) &&
               (mayTake(each.second, theirs, spread) ||
                (continues(each.second.stored.setup, theirs.stored.setup) &&
                 finding.keys.front() != finding.id &&
                 shareKey(each.second.stored.finding, finding)));
      });
      std::string id = same == held.end()
                           ? FindingFolder::freeId(out, theirs.stored)
                           : same->first;
      take(FindingFolder(source.folder, finding.id), theirs, id);
      if (finding.keys.front() == finding.id)
        database.setNote(noteOf(source, finding), id);
      source.homes[finding.id] = id;
      noteTonight(source, finding.id);
    }
  }

  void take(const FindingFolder &from, const Exemplar &theirs,
            const std::string &id) {
    FindingFolder folder(out, id);
    auto [entry, isNew] = held.try_emplace(id, theirs);
    StoredFinding &ours = entry->second.stored;
    const reports::Finding before = ours.finding;
    std::set<std::string> archs = before.otherArchs;
    archs.insert({ours.setup.arch, theirs.stored.setup.arch});
    archs.insert(theirs.stored.finding.otherArchs.begin(),
                 theirs.stored.finding.otherArchs.end());
    bool takesCase =
        isNew || (before.waiting && !theirs.stored.finding.waiting);
    if (takesCase) {
      entry->second = theirs;
      ours.finding.id = id;
      ours.finding.keys = before.keys;
      ours.finding.joinedTo = isNew ? "" : before.joinedTo;
    }
    addKeys(ours.finding, theirs.stored.finding);
    archs.erase(ours.setup.arch);
    ours.finding.otherArchs = archs;
    auto save = [&](const FindingFolder &place) {
      if (takesCase)
        place.copyCase(from);
      place.saveRecord(ours);
    };
    if (isNew)
      folder.create(save);
    else if (takesCase || ours.finding.keys != before.keys ||
             archs != before.otherArchs)
      save(folder);
    if (theirs.stored.setup.arch != ours.setup.arch)
      return;
    if (print(theirs.repro) != print(entry->second.repro))
      folder.saveDuplicate(theirs.repro);
    for (const fs::path &duplicate : from.duplicates())
      folder.saveDuplicate(readStoredCase(duplicate));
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

void mergeCampaigns(const MergeOptions &options) {
  std::vector<Source> sources;
  std::set<fs::path> seen = {fs::weakly_canonical(options.out / "")};
  for (const std::string &folder : options.sources)
    if (seen.insert(fs::weakly_canonical(fs::path(folder) / "")).second)
      sources.push_back(readSource(folder));
  Merger(options).merge(std::move(sources));
}

} // namespace tilefuzz::harness
