// Reads the earlier findings, and sorts them by what their repros do today.

#include "harness/store/Earlier.h"

#include "harness/triage/FixCheck.h"
#include "harness/triage/Retry.h"
#include "program/Error.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

/// One architecture retries a finding: its own, or else the first that has hit
/// it. A known finding is worth a try on any.
bool EarlierFindings::retries(const StoredFinding &stored,
                              bool isListed) const {
  const Arch own = Arch::parse(stored.setup.arch);
  if (llvm::is_contained(options.archs, own))
    return stored.setup.arch == arch;
  for (Arch each : options.archs)
    if (stored.finding.otherArchs.contains(each.name()))
      return each.name() == arch;
  return isListed && options.isFirstArch;
}

EarlierFindings::EarlierFindings(Options given, const reports::Setup &setup,
                                 std::vector<std::string> &notices)
    : options(std::move(given)), arch(setup.arch), notices(notices) {
  for (const FindingFolder &folder : FindingFolder::allIn(options.out))
    try {
      Exemplar exemplar = folder.loadWithRepro();
      const StoredFinding &stored = exemplar.stored;
      if (!continuesOnAnyArch(setup, stored.setup) ||
          (options.hasNamesake && setup.target != stored.setup.target))
        continue;
      if (!retries(stored, /*isListed=*/false)) {
        if (isPlainFile(folder.hitOn(arch)))
          echoes.push_back({stored, readStoredCase(folder.hitOn(arch))});
        if (stored.finding.otherArchs.contains(arch))
          echoes.push_back(std::move(exemplar));
        continue;
      }
      if (stored.finding.waiting)
        readStoredCase(folder.original());
      if (!standsForBacklog(stored.finding))
        earlier.push_back(std::move(exemplar));
      else
        standIns.push_back(folder);
    } catch (const InputError &error) {
      if (options.isFirstArch)
        notices.emplace_back(error.what());
    }
  inFolder = earlier.size();
  for (Exemplar &known : std::exchange(options.known, {}))
    if (known.stored.setup.name == setup.name &&
        retries(known.stored, /*isListed=*/true) &&
        llvm::none_of(earlier, [&](const Exemplar &each) {
          return shareKey(each.stored.finding, known.stored.finding);
        }))
      earlier.push_back(std::move(known));
}

std::set<std::string> EarlierFindings::keys() const {
  std::set<std::string> all;
  for (const Exemplar &each : earlier)
    all.insert(each.stored.finding.keys.front());
  return all;
}

/// For a repro that does not show its finding.
void EarlierFindings::noteRetry(const Rig &rig, size_t index,
                                const Trial &trial) {
  const auto &[finding, setup] = earlier[index].stored;
  std::unique_lock lock(mutex);
  if (isFinding(trial.verdict))
    changed.push_back({{earlier[index].repro, trial}, finding.seed});
  if (!continues(rig.setup(), setup))
    return;
  if (trial.passed())
    passed.push_back(index < inFolder ? finding.id : finding.keys.front());
  if (trial.passed() && index >= inFolder)
    notices.push_back(fmt::format(
        "the reproducer of the known finding {} passes", finding.id));
  else if (!trial.passed())
    notices.push_back(fmt::format(
        "no failure is matched to {} in this run, since its reproducer {} ({}: "
        "{})",
        finding.id,
        isFinding(trial.verdict) ? "fails in another way" : "was not checked",
        name(trial.verdict), reports::oneLine(trial.message)));
}

/// A fix may be partial, and a repro may have been cut short.
void EarlierFindings::retryOriginal(Rig &rig, const reports::Finding &finding) {
  std::filesystem::path file =
      FindingFolder(options.out, finding.id).original();
  if (!isPlainFile(file))
    return;
  program::Program original = readStoredCase(file);
  Trial trial = runFor(finding, rig, original);
  std::unique_lock lock(mutex);
  if (isFinding(trial.verdict))
    changed.push_back({{std::move(original), std::move(trial)}, finding.seed});
}

std::optional<EarlierFindings::Retried> EarlierFindings::retryNext(Rig &rig) {
  size_t index = next++;
  if (index >= earlier.size())
    return std::nullopt;
  Exemplar &old = earlier[index];
  Retry retry = retryFinding(rig, old);
  if (retry.stillFails)
    return Retried{std::move(retry.trial), &old, index < inFolder};
  if (index < inFolder && retry.trial.passed())
    retryOriginal(rig, old.stored.finding);
  noteRetry(rig, index, retry.trial);
  return Retried{std::move(retry.trial)};
}

/// A fix for one architecture must not pass for a fix for all.
std::optional<Job> EarlierFindings::takeEcho(Rig &rig,
                                             const Catalogue &catalogue) {
  std::unique_lock lock(mutex);
  if (echoes.empty())
    return std::nullopt;
  Exemplar echo = std::move(echoes.back());
  echoes.pop_back();
  lock.unlock();
  const reports::Finding &finding = echo.stored.finding;
  bool isAlive = llvm::any_of(catalogue.exemplars(), [&](const auto &each) {
    return each->stored.finding.id == finding.id;
  });
  Trial trial = isAlive || !canShow(rig, finding)
                    ? Trial()
                    : runFor(finding, rig, echo.repro);
  return Job{{std::move(echo.repro), std::move(trial)}, finding.seed};
}

std::optional<Job> EarlierFindings::takeChanged(Rig &rig,
                                                const Catalogue &catalogue) {
  std::optional<Job> job = takeEcho(rig, catalogue);
  if (std::unique_lock lock(mutex); !job && !changed.empty()) {
    job = std::move(changed.back());
    changed.pop_back();
  }
  return job;
}

std::vector<std::string> EarlierFindings::passing() const {
  std::unique_lock lock(mutex);
  return passed;
}

} // namespace tilefuzz::harness
