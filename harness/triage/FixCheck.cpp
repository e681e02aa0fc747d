// Runs all that is saved of a finding, and its neighbours.

#include "harness/triage/FixCheck.h"

#include "harness/triage/Changes.h"
#include "harness/triage/Signature.h"
#include "program/Error.h"

namespace tilefuzz::harness {

using program::Verdict;
using Outcome = reports::FixCheck::Outcome;

bool canShow(const Rig &rig, const reports::Finding &finding) {
  if (finding.gpuOnly)
    return rig.isOnGpu();
  return !finding.ran || rig.isOnGpu() || rig.isOnEmulator();
}

Trial runFor(const reports::Finding &finding, Rig &rig,
             const program::Program &program) {
  How how{.where = How::Where::DeviceAfterEmulator, .assemble = true};
  Trial trial = rig.run(program, how);
  for (int runs = 1;
       finding.isFlaky() && runs < finding.reruns && trial.passed(); ++runs)
    trial = rig.run(program, how);
  // A failure to compile is gone even if the kernel cannot be judged.
  if (!finding.ran && (trial.artifact || program.source) &&
      trial.verdict == Verdict::Inconclusive)
    trial.verdict = Verdict::Pass;
  return trial;
}

reports::FixCheck checkFix(Rig &rig, const reports::Finding &finding,
                           llvm::ArrayRef<SavedCase> cases) {
  reports::FixCheck check{canShow(rig, finding) ? Outcome::Fixed
                                                : Outcome::Unknown};
  // One more hang or fault would add nothing but its cost.
  bool mustStop = false;
  auto attempt = [&](const std::string &file, const std::string &change,
                     const program::Program &program) {
    Trial trial = runFor(finding, rig, program);
    if (!change.empty() && trial.verdict == Verdict::Invalid)
      return;
    bool isSameBug = showsFinding(trial, finding);
    check.trials.push_back(
        {file, change, trial.verdict, trial.message, isSameBug});
    if (isSameBug)
      check.outcome = Outcome::NotFixed;
    else if (change.empty() && !trial.passed() &&
             check.outcome == Outcome::Fixed)
      check.outcome = Outcome::Unknown;
    mustStop =
        trial.harmedGpu() || (isSameBug && trial.verdict == Verdict::Timeout);
  };
  for (const auto &[file, program] : cases)
    if (!mustStop)
      attempt(file, "", program);
  for (const Change &change : changesOf(cases.front().program))
    try {
      if (!mustStop)
        attempt(cases.front().file, change.text, change.program);
    } catch (const InputError &) {
      // The change made a loop endless.
      continue;
    }
  if (mustStop && check.outcome == Outcome::Fixed)
    check.outcome = Outcome::Unknown;
  return check;
}

} // namespace tilefuzz::harness
