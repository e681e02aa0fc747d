// Groups failures by signature, and keeps the smallest program of each.

#include "harness/triage/Triage.h"

#include "harness/triage/Signature.h"
#include "program/Analysis.h"

namespace tilefuzz::harness {

bool Triage::countHit(const std::string &id, bool claim) {
  std::unique_lock lock(mutex);
  bool isKnown = entries.contains(id);
  if (isKnown || claim)
    ++entries[id].hits;
  return isKnown;
}

Triage::Result Triage::submit(Rig &rig, const FailingCase &failing,
                              const std::string &seed) {
  // A compile failure has its signature at once, and only its first hit is
  // minimized. A failure at run time has one only once it is minimal.
  const Trial &trial = failing.trial;
  bool isNamedEarly = !trial.ran();
  std::string signature = signatureOf(trial, failing.program);
  auto id = [&] {
    return findingId(trial.verdict, rig.target().info().name, signature);
  };
  if (isNamedEarly && countHit(id(), /*claim=*/false))
    return {};

  Result result;
  if (!harmedGpu(rig, trial)) {
    rig.refresh();
    Trial again = rig.run(failing.program);
    result.cpuSeconds =
        again.cpu.compile + again.cpu.assemble + again.cpu.execute;
    if (!failsTheSameWay(trial, again)) {
      result.overturned = std::move(again);
      return result;
    }
  }
  if (isNamedEarly && countHit(id(), /*claim=*/true))
    return result;

  Reduction reduction{failing};
  if (options.minimize)
    reduction = reduce(rig, failing, {.shouldStop = options.shouldStop});
  result.cpuSeconds += reduction.cpuSeconds;
  if (!isNamedEarly) {
    signature = signatureOf(trial, reduction.smallest.program);
    countHit(id(), /*claim=*/true);
  }
  save(rig, signature, failing.program, reduction, seed);
  return result;
}

void Triage::save(const Rig &rig, const std::string &signature,
                  const program::Program &original, const Reduction &reduction,
                  const std::string &seed) {
  const Trial &trial = reduction.smallest.trial;
  StoredFinding stored{.setup = rig.setup()};
  reports::Finding &finding = stored.finding;
  finding = {.id = findingId(trial.verdict, stored.setup.name, signature),
             .verdict = trial.verdict,
             .signature = signature,
             .blame = trial.ran() || trial.place.stage.empty()
                          ? "unknown"
                          : trial.place.str(),
             .message = trial.message,
             .ops = countOps(reduction.smallest.program),
             .minimized = reduction.finished,
             .seed = seed};
  FindingFolder folder(options.out, finding.id);
  finding.repro = folder.repro();

  std::unique_lock lock(mutex);
  Entry &entry = entries[finding.id];
  bool isFirst = !entry.stored;
  if (isFirst && folder.exists()) {
    // An earlier campaign's repro stays if it is better, and for this build.
    StoredFinding earlier = folder.load();
    if (earlier.setup == stored.setup)
      entry.stored = earlier;
  }
  if (!entry.stored || finding.ops < entry.stored->finding.ops ||
      finding.minimized > entry.stored->finding.minimized) {
    finding.hits = entry.hits;
    folder.saveCase(rig, original, reduction.smallest);
    folder.saveRecord(stored);
    entry.stored = stored;
  }
  finding = entry.stored->finding;
  lock.unlock();
  if (isFirst && options.onFinding)
    options.onFinding(finding);
}

std::vector<reports::Finding> Triage::findings() const {
  std::unique_lock lock(mutex);
  std::vector<reports::Finding> saved;
  for (const auto &[id, entry] : entries)
    if (entry.stored)
      saved.emplace_back(entry.stored->finding).hits = entry.hits;
  llvm::sort(saved, [](auto &a, auto &b) {
    return std::tie(b.hits, a.id) < std::tie(a.hits, b.id);
  });
  return saved;
}

void Triage::saveHits() const {
  std::unique_lock lock(mutex);
  for (const auto &[id, entry] : entries)
    if (std::optional<StoredFinding> stored = entry.stored) {
      stored->finding.hits = entry.hits;
      FindingFolder(options.out, stored->finding.id).saveRecord(*stored);
    }
}

} // namespace tilefuzz::harness
