// Runs an old repro, and follows what has drifted.

#include "harness/triage/Retry.h"

#include "harness/triage/Blame.h"
#include "harness/triage/FixCheck.h"
#include "harness/triage/Signature.h"

namespace tilefuzz::harness {

using program::Verdict;

/// Of the place and the message, one may have changed.
static bool hasDrifted(const Trial &trial, const reports::Finding &finding) {
  return isFinding(trial.verdict) && !trial.ran() && !finding.ran &&
         ((trial.verdict == finding.verdict &&
           trial.place.str() == finding.blame) ||
          normalize(trial.message) == normalize(finding.message));
}

static void followCure(Rig &rig, reports::Finding &finding,
                       const FailingCase &failing) {
  Symptom symptom = Symptom::of(failing.trial);
  if (finding.cure.empty() || finding.isFlaky() ||
      rig.run(failing.program, symptom.how.with(finding.cure)).passed())
    return;
  Blame today = blame(rig, symptom, failing);
  finding.blame = today.str();
  finding.cure = today.cure();
  finding.evidence = std::move(today.evidence);
}

Retry retryFinding(Rig &rig, StoredFinding &stored,
                   const program::Program &repro) {
  reports::Finding &finding = stored.finding;
  if (!canShow(rig, finding) ||
      (finding.gpuOnly && !isSameKind(finding.verdict, Verdict::Mismatch)))
    return {{Verdict::Inconclusive}};
  Trial trial = runFor(finding, rig, repro);
  if (!showsFinding(trial, finding) && !hasDrifted(trial, finding))
    return {std::move(trial)};
  if (finding.ran && !trial.harmedGpu()) {
    followCure(rig, finding, {repro, trial});
  } else if (!finding.ran && finding.signature != unsteadySignature(trial)) {
    finding.signature = signatureOf(trial, repro);
    finding.blame = Blame{trial.place}.str();
    finding.message = trial.message;
  }
  return {std::move(trial), true};
}

} // namespace tilefuzz::harness
