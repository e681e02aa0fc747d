// Gives each cause one folder.

#include "harness/store/Catalogue.h"

#include "harness/workers/Files.h"
#include "program/Text.h"

namespace tilefuzz::harness {

reports::Finding Catalogue::Entry::tonight() const {
  reports::Finding finding = exemplar->stored.finding;
  finding.hits = hits;
  return finding;
}

void Catalogue::adopt(Exemplar earlier) {
  std::string id = earlier.stored.finding.id;
  std::unique_lock lock(mutex);
  entries[id] = {std::make_shared<Exemplar>(std::move(earlier)), 1};
}

reports::Finding Catalogue::addNew(const Rig &rig, Dossier dossier,
                                   int64_t hits) {
  // The catalogues of two targets share the ids of one folder.
  static std::mutex naming;
  std::scoped_lock lock(naming, mutex);
  reports::Finding &finding = dossier.stored.finding;
  finding.id = FindingFolder::freeId(out, dossier.stored);
  FindingFolder folder(out, finding.id);
  finding.repro = folder.repro();
  finding.hits = 0;
  finding.otherArchs.erase(dossier.stored.setup.arch);
  if (finding.keys.empty())
    finding.keys = {freshKey()};
  Entry entry{
      std::make_shared<Exemplar>(dossier.stored, dossier.smallest.program),
      hits};
  folder.create([&](const FindingFolder &draft) {
    draft.saveCase(rig, dossier.original, dossier.smallest, dossier.files);
    saveRecord(draft, entry);
  });
  entries[finding.id] = entry;
  return entry.tonight();
}

void Catalogue::addHit(const std::string &id, const program::Program &program,
                       const std::string &arch) {
  std::unique_lock lock(mutex);
  Entry &entry = entries.at(id);
  const StoredFinding &stored = entry.exemplar->stored;
  ++entry.hits;
  // Whoever runs a duplicate takes the finding's architecture.
  if (arch == stored.setup.arch) {
    FindingFolder(out, id).saveDuplicate(program);
  } else if (!stored.finding.otherArchs.contains(arch)) {
    storeFile(FindingFolder(out, id).hitOn(arch), print(program));
    auto changed = std::make_shared<Exemplar>(*entry.exemplar);
    changed->stored.finding.otherArchs.insert(arch);
    entry.exemplar = std::move(changed);
    saveRecord(FindingFolder(out, id), entry);
  }
}

void Catalogue::update(const Rig &rig, const std::string &id, Dossier dossier) {
  std::unique_lock lock(mutex);
  Entry &entry = entries.at(id);
  const reports::Finding &before = entry.exemplar->stored.finding;
  reports::Finding &finding = dossier.stored.finding;
  std::tie(finding.id, finding.repro, finding.hits, finding.keys,
           finding.joinedTo) = std::tie(before.id, before.repro, before.hits,
                                        before.keys, before.joinedTo);
  // The reduced program may tell two causes of one error apart.
  if (finding.signature == before.signature && before.upstream) {
    finding.upstream = before.upstream;
    finding.edition = before.edition;
  }
  finding.otherArchs = before.otherArchs;
  finding.otherArchs.insert(entry.exemplar->stored.setup.arch);
  finding.otherArchs.erase(dossier.stored.setup.arch);
  FindingFolder folder(out, id);
  folder.saveCase(rig, dossier.original, dossier.smallest, dossier.files);
  entry.exemplar = std::make_shared<Exemplar>(
      std::move(dossier.stored), std::move(dossier.smallest.program));
  saveRecord(folder, entry);
}

void Catalogue::alias(const std::string &id, const reports::Finding &other) {
  std::unique_lock lock(mutex);
  Entry &entry = entries.at(id);
  auto changed = std::make_shared<Exemplar>(*entry.exemplar);
  addKeys(changed->stored.finding, other);
  entry.exemplar = std::move(changed);
  saveRecord(FindingFolder(out, id), entry);
}

void Catalogue::label(const std::string &id,
                      std::optional<reports::Upstream> cause,
                      const std::string &edition) {
  std::unique_lock lock(mutex);
  Entry &entry = entries.at(id);
  auto changed = std::make_shared<Exemplar>(*entry.exemplar);
  changed->stored.finding.upstream = std::move(cause);
  changed->stored.finding.edition = edition;
  entry.exemplar = std::move(changed);
  saveRecord(FindingFolder(out, id), entry);
}

std::shared_ptr<const Exemplar>
Catalogue::exemplar(const std::string &id) const {
  std::unique_lock lock(mutex);
  return entries.at(id).exemplar;
}

std::vector<const Catalogue::Entry *> Catalogue::byHits() const {
  std::vector<const Entry *> all;
  all.reserve(entries.size());
  for (const Entry &entry : llvm::make_second_range(entries))
    all.push_back(&entry);
  std::ranges::sort(all, {}, [](const Entry *entry) {
    return std::pair(-entry->hits,
                     std::string_view(entry->exemplar->stored.finding.id));
  });
  return all;
}

std::vector<reports::Finding> Catalogue::findings() const {
  std::unique_lock lock(mutex);
  std::vector<reports::Finding> all;
  for (const Entry *entry : byHits())
    all.push_back(entry->tonight());
  return all;
}

std::vector<std::shared_ptr<const Exemplar>> Catalogue::exemplars() const {
  std::unique_lock lock(mutex);
  std::vector<std::shared_ptr<const Exemplar>> all;
  for (const Entry *entry : byHits())
    all.push_back(entry->exemplar);
  return all;
}

void Catalogue::saveRecord(const FindingFolder &folder, const Entry &entry) {
  StoredFinding stored = entry.exemplar->stored;
  stored.finding.hits += entry.hits;
  folder.saveRecord(stored);
}

void Catalogue::saveHits() const {
  std::unique_lock lock(mutex);
  for (const auto &[id, entry] : entries)
    saveRecord(FindingFolder(out, id), entry);
}

} // namespace tilefuzz::harness
