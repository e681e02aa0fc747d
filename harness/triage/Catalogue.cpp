// Gives each cause one folder, with the best repro so far.

#include "harness/triage/Catalogue.h"

#include "program/Analysis.h"
#include "program/Text.h"

namespace tilefuzz::harness {

void Catalogue::adopt(const StoredFinding &stored,
                      const program::Program &repro, bool stillFails) {
  Entry entry{stored, stored.finding.hits, features(repro)};
  entry.stored.finding.hits = stillFails;
  std::unique_lock lock(mutex);
  entries.emplace(stored.finding.id, std::move(entry));
}

Catalogue::Filed Catalogue::addHit(const std::string &id,
                                   const program::Program &program) {
  std::unique_lock lock(mutex);
  reports::Finding &finding = entries.at(id).stored.finding;
  FindingFolder(out, id).saveDuplicate(program);
  ++finding.hits;
  return {finding, finding.hits == 1};
}

Catalogue::Filed Catalogue::file(
    const Rig &rig, Dossier dossier, int64_t hits,
    llvm::function_ref<bool(const reports::Finding &, const Features &)>
        isSame) {
  // The catalogues of two targets share the ids of one folder.
  static std::mutex naming;
  std::scoped_lock lock(naming, mutex);
  auto same = llvm::find_if(entries, [&](const auto &each) {
    return isSame(each.second.stored.finding, each.second.features);
  });
  bool isNew = same == entries.end();
  std::string id =
      isNew ? FindingFolder::freeId(out, dossier.stored) : same->first;
  Entry entry = isNew ? Entry() : same->second;
  FindingFolder folder(out, id);
  reports::Finding &finding = entry.stored.finding;
  int64_t hitsBefore = isNew ? 0 : finding.hits;

  if (hitsBefore == 0 || isBetterRepro(dossier.stored.finding, finding)) {
    dossier.stored.finding.joinedTo = finding.joinedTo;
    if (!isNew && !finding.waiting)
      folder.saveDuplicate(program::parseFile(folder.repro()));
    folder.saveCase(rig, dossier.original, dossier.smallest, dossier.files);
    entry.stored = std::move(dossier.stored);
    entry.features = features(dossier.smallest.program);
  } else if (hits > 0) {
    folder.saveDuplicate(dossier.smallest.program);
  }
  finding.id = id;
  finding.repro = folder.repro();
  finding.hits = hitsBefore + hits;
  saveRecord(entry);
  entries[id] = entry;
  return {finding, hitsBefore == 0};
}

std::optional<std::string>
Catalogue::findSignature(std::string_view signature) const {
  std::unique_lock lock(mutex);
  for (const auto &[id, entry] : entries)
    if (entry.stored.finding.hits > 0 &&
        entry.stored.finding.signature == signature)
      return id;
  return std::nullopt;
}

std::vector<reports::Finding> Catalogue::findings() const {
  std::unique_lock lock(mutex);
  std::vector<reports::Finding> all;
  for (const auto &[id, entry] : entries)
    if (entry.stored.finding.hits > 0)
      all.push_back(entry.stored.finding);
  sortByHits(all);
  return all;
}

void Catalogue::saveRecord(const Entry &entry) const {
  StoredFinding stored = entry.stored;
  stored.finding.hits += entry.earlierHits;
  FindingFolder(out, stored.finding.id).saveRecord(stored);
}

void Catalogue::saveHits() const {
  std::unique_lock lock(mutex);
  for (const auto &[id, entry] : entries)
    if (entry.stored.finding.hits > 0)
      saveRecord(entry);
}

} // namespace tilefuzz::harness
