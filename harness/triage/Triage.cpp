// Moves failures from a campaign through the backlog into the catalogue.

#include "harness/triage/Triage.h"

#include "harness/triage/Recognition.h"
#include "harness/triage/Retry.h"
#include "harness/triage/Signature.h"
#include "harness/workers/Interrupt.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

Triage::Triage(Options given, const Rig &rig)
    : options(std::move(given)), catalogue(options.out),
      backlog(options.out, rig.setup(), remarks) {
  reports::Setup setup = rig.setup();
  for (const FindingFolder &folder : FindingFolder::allIn(options.out))
    try {
      StoredFinding stored = folder.load();
      if (!continues(setup, stored.setup) ||
          (options.hasNamesake && setup.target != stored.setup.target))
        continue;
      program::parseFile(folder.repro());
      if (stored.finding.waiting)
        program::parseFile(folder.original());
      if (!standsForBacklog(stored.finding))
        earlier.push_back(std::move(stored));
      else if (!backlog.empty())
        standIns.push_back(folder);
    } catch (const InputError &error) {
      remarks.emplace_back(error.what());
    }
}

bool Triage::retryEarlier(Rig &rig) {
  size_t index = nextEarlier++;
  if (index >= earlier.size())
    return false;
  StoredFinding &stored = earlier[index];
  reports::Finding &finding = stored.finding;
  program::Program repro = program::parseFile(finding.repro);
  Retry retry = retryFinding(rig, stored, repro);
  catalogue.adopt(stored, repro, retry.stillFails);
  if (retry.stillFails && finding.waiting) {
    FindingFolder folder(options.out, finding.id);
    backlog.add({{program::parseFile(folder.original()), retry.trial},
                 finding.seed,
                 finding.id,
                 repro});
  } else if (retry.trial.passed()) {
    std::unique_lock lock(mutex);
    passed.push_back(finding.id);
  } else if (!retry.stillFails && isFinding(retry.trial.verdict)) {
    submit(rig, {repro, retry.trial}, finding.seed);
  }
  return true;
}

std::vector<std::string> Triage::passing() const {
  std::unique_lock lock(mutex);
  return passed;
}

std::string Triage::announce(const Catalogue::Filed &filed) const {
  if (filed.isFirst && options.onFinding)
    options.onFinding(filed.finding);
  return filed.finding.id;
}

std::optional<std::string> Triage::findRepeat(Rig &rig,
                                              const FailingCase &failing) {
  if (!failing.trial.ran())
    return catalogue.findSignature(signatureOf(failing.trial, failing.program));
  std::vector<reports::Finding> known = catalogue.findings();
  const reports::Finding *found = recognize(rig, failing, known);
  return found ? std::optional(found->id) : std::nullopt;
}

void Triage::saveUnconfirmed(const FailingCase &failing) {
  static constexpr int mostFiles = 200;
  if (unconfirmed++ >= mostFiles)
    return;
  program::Program saved = failing.program;
  saved.description +=
      fmt::format("\nIt once gave {}: {}", name(failing.trial.verdict),
                  reports::oneLine(failing.trial.message));
  writeFile(options.out / "unconfirmed" / (nameFor(saved) + ".tile"),
            print(saved));
}

/// A compile that ends in twice the time is slow, and no hang.
static Reruns confirm(Rig &rig, const FailingCase &failing) {
  static constexpr int mostRuns = 5;
  const Trial &trial = failing.trial;
  if (trial.harmedGpu())
    return {.runs = 1, .failures = 1};
  Symptom symptom = Symptom::of(trial);
  if (trial.verdict != Verdict::Timeout || trial.ran())
    return rerun(rig, failing.program, symptom, 1, mostRuns);
  symptom.how = {.where = symptom.how.where, .timeout = 2 * rig.timeout()};
  Reruns reruns = rerun(rig, failing.program, symptom, 1, 1);
  if (reruns.trial.passed())
    reruns.trial.fail({Verdict::Slow, trial.place,
                       "over the deadline in " + trial.place.str() +
                           ", but done in twice the time"});
  return reruns;
}

Triage::Result Triage::submit(Rig &rig, const FailingCase &failing,
                              const std::string &seed) {
  try {
    return admit(rig, failing, seed);
  } catch (const Interrupted &) {
    saveUnconfirmed(failing);
    throw;
  }
}

Triage::Result Triage::admit(Rig &rig, const FailingCase &found,
                             const std::string &seed) {
  FailingCase failing = localize(rig, found);
  const Trial &trial = failing.trial;
  if (std::optional<std::string> id = findRepeat(rig, failing))
    return {announce(catalogue.addHit(*id, failing.program))};

  Reruns reruns = confirm(rig, failing);
  if (reruns.failures == 0 && !reruns.isUnsteady) {
    if (!reruns.trial.passed())
      return {.overturned = std::move(reruns.trial)};
    saveUnconfirmed(failing);
    return {.overturned = rig.run(failing.program)};
  }
  if (trial.ran()) {
    backlog.add({std::move(failing), seed});
    return {};
  }
  std::string signature = reruns.isUnsteady
                              ? unsteadySignature(trial)
                              : signatureOf(trial, failing.program);
  Dossier dossier = Dossier::waiting(rig, failing, signature, seed);
  dossier.stored.finding.reruns = reruns.runs;
  dossier.stored.finding.failedReruns =
      reruns.isUnsteady ? reruns.runs : reruns.failures;
  bool isKnown = false;
  std::string id = announce(catalogue.file(
      rig, std::move(dossier), 1, [&](const auto &known, const auto &) {
        isKnown |= known.signature == signature && known.hits > 0;
        return known.signature == signature;
      }));
  if (!isKnown)
    backlog.add({std::move(failing), seed, id});
  return {id};
}

void Triage::file(Rig &rig, const Job &job, const Diagnosis &diagnosis) {
  Dossier dossier = Dossier::of(rig, diagnosis, job.seed);
  bool isCounted = !job.findingId.empty();
  announce(catalogue.file(
      rig, std::move(dossier), isCounted ? 0 : 1,
      [&](const reports::Finding &known, const Features &features) {
        return isCounted ? known.id == job.findingId
                         : hasSameCause(known, features, diagnosis);
      }));
  ++diagnoses;
}

void Triage::carryOut(Rig &rig, Job &job,
                      const std::function<bool()> &shouldStop) {
  bool isKernel = job.findingId.empty();
  FailingCase latest = job.original;
  int seen = diagnoses;
  std::optional<std::string> repeated;
  if (isKernel)
    repeated = findRepeat(rig, latest);

  MinimizeOptions reducing;
  reducing.onProgress = [&](const program::Program &best, auto, int) {
    latest.program = best;
    latest.trial.location = {};
  };
  // Several lanes may be at work on one cause. The first to end spares the
  // rest.
  reducing.shouldStop = [&] {
    if (isKernel && !repeated && std::exchange(seen, diagnoses) != diagnoses)
      repeated = findRepeat(rig, latest);
    return repeated || shouldStop();
  };
  std::optional<Diagnosis> diagnosis;
  if (!repeated)
    diagnosis = diagnose(rig, job.original,
                         job.best.value_or(job.original.program), reducing);

  if (repeated) {
    announce(catalogue.addHit(*repeated, job.original.program));
  } else if (diagnosis && diagnosis->reduction.wasStopped) {
    if (!isKernel)
      file(rig, job, *diagnosis);
    job.best = diagnosis->reduction.smallest.program;
    backlog.add(job);
    return;
  } else if (diagnosis) {
    file(rig, job, *diagnosis);
  } else if (isKernel) {
    saveUnconfirmed(job.original);
  }
  backlog.done(job);
}

void Triage::diagnoseNext(Rig &rig, const std::function<bool()> &shouldStop) {
  std::optional<Job> job = backlog.take();
  if (!job)
    return;
  try {
    carryOut(rig, *job, shouldStop);
  } catch (...) {
    backlog.add(std::move(*job));
    throw;
  }
}

void Triage::finish(const Rig &rig) {
  for (const FindingFolder &standIn : standIns)
    standIn.remove();
  for (const auto &[job, count] : backlog.kernels()) {
    std::string signature =
        fmt::format("{}, awaiting triage", name(job.original.trial.verdict));
    catalogue.file(rig,
                   Dossier::waiting(rig, job.original, signature, job.seed),
                   count, [](const auto &, const auto &) { return false; });
  }
  catalogue.saveHits();
}

} // namespace tilefuzz::harness
