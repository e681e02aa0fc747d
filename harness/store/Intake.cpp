// Moves failures from a campaign through the backlog into the catalogue.

#include "harness/store/Intake.h"

#include "harness/triage/Cause.h"
#include "harness/triage/Confirm.h"
#include "harness/triage/Recognition.h"
#include "harness/triage/Retry.h"
#include "harness/triage/Signature.h"
#include "harness/workers/Interrupt.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

Intake::Intake(Options given, const Rig &rig)
    : options(std::move(given)), arch(rig.setup().arch),
      shared(options.sibling ? options.sibling->shared
                             : std::make_shared<Shared>(out)),
      backlog(out, rig.setup(), remarks), hadBacklog(!backlog.empty()),
      upstream(options.causes, rig.setup()),
      earlier(std::move(options.earlier), rig.setup(), remarks) {
  shared->earlierKeys.merge(earlier.keys());
}

bool Intake::showsHere(Rig &rig, const Exemplar &exemplar) {
  const auto &[finding, setup] = exemplar.stored;
  if (setup.arch == arch || hasTellingSignature(finding))
    return true;
  std::unique_lock lock(mutex);
  if (!failsHere.contains(finding.id)) {
    lock.unlock();
    Exemplar copy = exemplar;
    bool fails = retryFinding(rig, copy).stillFails;
    lock.lock();
    failsHere[finding.id] = fails;
  }
  return failsHere[finding.id];
}

Intake::Exemplars Intake::exemplars() const {
  Exemplars all = catalogue.exemplars();
  std::unique_lock lock(mutex);
  std::erase_if(all, [&](const auto &each) {
    const auto &[finding, setup] = each->stored;
    if (setup.arch == arch)
      return false;
    if (auto tried = failsHere.find(finding.id); tried != failsHere.end())
      return !tried->second;
    // It may have been fixed here alone, and only an error hides nothing then.
    return !hasTellingSignature(finding) || !finding.otherArchs.contains(arch);
  });
  return all;
}

/// The folder may have found the same by itself.
std::string Intake::importKnown(Rig &rig, const Exemplar &known,
                                const Trial &trial) {
  const reports::Finding &finding = known.stored.finding;
  std::unique_lock lock(shared->filing);
  for (const auto &each : catalogue.exemplars())
    if (const reports::Finding &own = each->stored.finding;
        own.signature == finding.signature &&
        (hasTellingSignature(own) ||
         print(each->repro) == print(known.repro))) {
      catalogue.alias(own.id, finding);
      return own.id;
    }
  return catalogue.addNew(rig, Dossier::of(rig, known, trial), 1).id;
}

/// A compiler that states no identity may be any build.
static bool isSameBuild(const reports::Setup &one,
                        const reports::Setup &other) {
  return !one.identity.empty() && one.identity == other.identity &&
         one.release == other.release && one.faults == other.faults;
}

std::optional<Trial> Intake::retryEarlier(Rig &rig) {
  std::optional<EarlierFindings::Retried> retried = earlier.retryNext(rig);
  if (!retried)
    return std::nullopt;
  auto &[trial, alive, isInFolder] = *retried;
  if (!alive)
    return std::move(trial);
  const Exemplar &old = *alive;
  const reports::Finding &finding = old.stored.finding;
  if (isInFolder)
    catalogue.adopt(old);
  if (isInFolder && isSameBuild(old.stored.setup, rig.setup()))
    audits.resume(finding.id, FindingFolder(out, finding.id).audited());
  std::string id = isInFolder ? finding.id : importKnown(rig, old, trial);
  {
    std::unique_lock lock(mutex);
    failsHere[id] = true;
  }
  label(rig, id);
  if (finding.waiting)
    backlog.add({{readStoredCase(FindingFolder(out, id).original()), trial},
                 finding.seed,
                 id,
                 isInFolder ? std::optional(old.repro) : std::nullopt});
  return std::move(trial);
}

bool Intake::submitChanged(Rig &rig) {
  std::optional<Job> next = earlier.takeChanged(rig, catalogue);
  if (!next || !isFinding(next->original.trial.verdict))
    return next.has_value();
  const Job &job = *next;
  if (std::optional<Trial> other =
          submit(rig, job.original, job.seed).overturned;
      other && isFinding(other->verdict)) {
    FailingCase second{job.original.program, *other};
    other = submit(rig, second, job.seed).overturned;
    if (other && isFinding(other->verdict))
      saveUnconfirmed(second);
  }
  return true;
}

void Intake::label(Rig &rig, const std::string &id) {
  std::shared_ptr<const Exemplar> found = catalogue.exemplar(id);
  const reports::Finding &finding = found->stored.finding;
  if (finding.edition == upstream.edition() ||
      !(finding.minimized || hasTellingSignature(finding)))
    return;
  try {
    std::optional<reports::Upstream> cause =
        upstream.identify(rig, *found, options.isOutOfTime);
    catalogue.label(id, std::move(cause), upstream.edition());
  } catch (const Interrupted &) {
    // The finding is saved, and the next run labels it.
    return;
  }
}

void Intake::announce(Rig &rig, reports::Finding filed) {
  label(rig, filed.id);
  filed.upstream = catalogue.exemplar(filed.id)->stored.finding.upstream;
  if (options.onFinding)
    options.onFinding(filed);
}

/// Nothing but the signature compares what could not be reduced. That may group
/// what is new tonight, but is no evidence that a failure is an old one.
bool Intake::isOldAndUnreduced(const reports::Finding &finding) const {
  // Short runs may leave a failure to compile waiting for ever.
  return !finding.minimized && (!finding.waiting || !finding.ran) &&
         shared->earlierKeys.contains(finding.keys.front());
}

bool Intake::mayStandFor(const Exemplar &known,
                         const program::Program &program) const {
  const reports::Finding &finding = known.stored.finding;
  return hasTellingSignature(finding) || !isOldAndUnreduced(finding) ||
         Cause(known).isPossibleIn(Traits::of(program));
}

bool Intake::standsFor(Rig &rig, const Exemplar &known,
                       const program::Program &program) {
  return mayStandFor(known, program) && showsHere(rig, known);
}

Intake::Exemplars Intake::hangsThatFit(const program::Program &program) const {
  Exemplars hangs = exemplars();
  std::erase_if(hangs, [&](const auto &each) {
    const reports::Finding &finding = each->stored.finding;
    return finding.verdict != Verdict::Timeout || finding.ran ||
           !isSameError(*each, finding.signature, program) ||
           !mayStandFor(*each, program);
  });
  return hangs;
}

std::optional<std::string> Intake::countRepeat(Rig &rig,
                                               const FailingCase &failing,
                                               const std::string &seed) {
  Exemplars known = catalogue.exemplars();
  const Exemplar *found = nullptr;
  while ((found = recognize(rig, failing, known)) &&
         !standsFor(rig, *found, failing.program))
    std::erase_if(known, [&](const auto &each) { return each.get() == found; });
  if (!found)
    return std::nullopt;
  const std::string &id = found->stored.finding.id;
  catalogue.addHit(id, failing.program, arch);
  if (failing.trial.ran())
    audits.offer(id, {failing, seed});
  return id;
}

void Intake::saveUnconfirmed(const FailingCase &failing) {
  static constexpr int mostFiles = 200;
  if (unconfirmed++ < mostFiles) {
    program::Program saved = failing.program;
    saved.description +=
        fmt::format("\nIt once gave {}: {}", name(failing.trial.verdict),
                    reports::oneLine(failing.trial.message));
    storeFile(out / "unconfirmed" / (nameFor(saved) + ".tile"), print(saved));
  }
  if (options.onUnconfirmed)
    options.onUnconfirmed(failing.trial);
}

Intake::Result Intake::submit(Rig &rig, const FailingCase &failing,
                              const std::string &seed) {
  try {
    return admit(rig, failing, seed);
  } catch (const std::exception &) {
    if (failing.trial.ran())
      backlog.add({failing, seed});
    else
      saveUnconfirmed(failing);
    throw;
  }
}

Intake::Result Intake::admit(Rig &rig, const FailingCase &found,
                             const std::string &seed) {
  FailingCase failing = localize(rig, found);
  const Trial &trial = failing.trial;
  if (std::optional<std::string> id = countRepeat(rig, failing, seed))
    return {*id};

  Reruns reruns = confirm(rig, failing);
  if (reruns.failures == 0 && !reruns.isUnsteady) {
    if (!explains(reruns.trial, trial))
      saveUnconfirmed(failing);
    return {.overturned = reruns.trial.passed() ? rig.run(failing.program)
                                                : std::move(reruns.trial)};
  }
  if (!trial.ran())
    return {fileError(rig, std::move(failing), reruns, seed)};
  backlog.add({std::move(failing), seed});
  return {};
}

std::string Intake::fileError(Rig &rig, FailingCase failing,
                              const Reruns &reruns, const std::string &seed) {
  std::string signature = reruns.isUnsteady
                              ? unsteadySignature(failing.trial)
                              : signatureOf(failing.trial, failing.program);
  std::unique_lock lock(shared->filing);
  for (const auto &known : catalogue.exemplars())
    if (isSameError(*known, signature, failing.program) &&
        standsFor(rig, *known, failing.program)) {
      catalogue.addHit(known->stored.finding.id, failing.program, arch);
      return known->stored.finding.id;
    }
  Dossier dossier = Dossier::waiting(rig, failing, signature, seed);
  dossier.stored.finding.reruns = reruns.runs;
  dossier.stored.finding.failedReruns =
      reruns.isUnsteady ? reruns.runs : reruns.failures;
  reports::Finding filed = catalogue.addNew(rig, std::move(dossier), 1);
  lock.unlock();
  backlog.add({std::move(failing), seed, filed.id});
  announce(rig, filed);
  return filed.id;
}

static bool isUnreducedTwin(const reports::Finding &one,
                            const reports::Finding &other) {
  return !one.minimized && !one.waiting && one.signature == other.signature;
}

void Intake::fileKernel(Rig &rig, const Job &job, const Diagnosis &diagnosis,
                        bool isCounted) {
  Dossier dossier = Dossier::of(rig, diagnosis, job.seed);
  auto countAsRepeat = [&, found = dossier.exemplar()] {
    for (const auto &known : catalogue.exemplars())
      if ((haveSameCause(*known, found) ||
           (isUnreducedTwin(known->stored.finding, found.stored.finding) &&
            !isOldAndUnreduced(known->stored.finding))) &&
          showsHere(rig, *known)) {
        if (!isCounted)
          catalogue.addHit(known->stored.finding.id, found.repro, arch);
        return true;
      }
    return false;
  };
  if (countAsRepeat())
    return;
  dossier.addExhibits(rig, diagnosis.blame.guilty);
  // Another lane may have filed it meanwhile.
  std::unique_lock lock(shared->filing);
  if (countAsRepeat())
    return;
  reports::Finding filed = catalogue.addNew(rig, std::move(dossier), 1);
  ++diagnoses;
  lock.unlock();
  announce(rig, std::move(filed));
}

void Intake::carryOut(Rig &rig, Job &job,
                      const std::function<bool()> &shouldStop) {
  bool isKernel = job.findingId.empty();
  int seen = diagnoses;
  bool isRepeat = isKernel && countRepeat(rig, job.original, job.seed);
  if (isRepeat)
    backlog.returnTurn();

  // Several lanes may be at work on one cause. The first to end spares the
  // rest.
  MinimizeOptions reducing;
  reducing.shouldStop = [&] {
    if (isKernel && !isRepeat && std::exchange(seen, diagnoses) != diagnoses)
      isRepeat = countRepeat(rig, job.original, job.seed).has_value();
    return isRepeat || shouldStop();
  };
  std::optional<Diagnosis> diagnosis;
  if (!isRepeat)
    diagnosis =
        diagnose(rig, job.original, job.best.value_or(job.original.program),
                 reducing, job.search);

  if (!isRepeat && diagnosis) {
    bool wasStopped = diagnosis->reduction.wasStopped;
    if (!isKernel) {
      Dossier dossier = Dossier::of(rig, *diagnosis, job.seed);
      dossier.addExhibits(rig, diagnosis->blame.guilty);
      catalogue.update(rig, job.findingId, std::move(dossier));
      label(rig, job.findingId);
    } else if (!wasStopped) {
      fileKernel(rig, job, *diagnosis, /*isCounted=*/false);
    }
    if (wasStopped) {
      job.best = diagnosis->reduction.smallest.program;
      job.search = diagnosis->reduction.search;
      backlog.add(job);
      return;
    }
  } else if (!isRepeat && isKernel) {
    saveUnconfirmed(job.original);
  }
  Backlog::done(job);
}

void Intake::audit(Rig &rig, Audit audit,
                   const std::function<bool()> &shouldStop) {
  Job &job = audit.repeat;
  std::optional<Diagnosis> diagnosis =
      diagnose(rig, job.original, job.best.value_or(job.original.program),
               {.shouldStop = shouldStop});
  if (diagnosis && diagnosis->reduction.wasStopped) {
    job.best = diagnosis->reduction.smallest.program;
    audits.putBack(std::move(audit));
  } else if (diagnosis && diagnosis->reduction.finished) {
    fileKernel(rig, job, *diagnosis, /*isCounted=*/true);
    FindingFolder(out, audit.findingId).addAudited(traitsOf(job.original));
  }
}

void Intake::diagnoseNext(Rig &rig, Hangs hangs,
                          const std::function<bool()> &shouldStop) {
  std::optional<Job> job = backlog.take(hangs);
  if (!job) {
    if (std::optional<Audit> taken = audits.take())
      audit(rig, std::move(*taken),
            [&] { return shouldStop() || !backlog.empty(Hangs::Wait); });
    return;
  }
  try {
    carryOut(rig, *job, shouldStop);
  } catch (...) {
    backlog.add(std::move(*job));
    throw;
  }
}

void Intake::finish(const Rig &rig) {
  // Any of these may yet prove to be another bug.
  while (std::optional<Audit> taken = audits.take())
    backlog.add(std::move(taken->repeat));
  if (hadBacklog)
    for (const FindingFolder &standIn : earlier.backlogFolders())
      standIn.remove();
  for (const auto &[job, count] : backlog.kernels()) {
    std::string signature =
        fmt::format("{}, awaiting triage", name(job.original.trial.verdict));
    catalogue.addNew(
        rig, Dossier::waiting(rig, job.original, signature, job.seed), count);
  }
  catalogue.saveHits();
}

} // namespace tilefuzz::harness
