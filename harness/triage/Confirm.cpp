// Runs a failure again, and tells a hang from a slow or a flaky compile.

#include "harness/triage/Confirm.h"

namespace tilefuzz::harness {

using program::Verdict;

static constexpr int mostRuns = 5;

static bool isOverrun(const Trial &trial) {
  return trial.verdict == Verdict::Timeout && !trial.ran();
}

static double secondsOf(const Trial &trial) {
  return trial.cpu.compile + trial.cpu.assemble;
}

static Reruns confirmOverrun(Rig &rig, const FailingCase &failing) {
  const Trial &overrun = failing.trial;
  const double deadline = rig.timeout();
  Symptom symptom = Symptom::of(overrun);
  symptom.how = {.where = symptom.how.where, .timeout = 2 * deadline};
  Reruns reruns = rerun(rig, failing.program, symptom, 1, 1);
  Trial &again = reruns.trial;
  if (again.verdict == Verdict::Timeout || again.verdict == Verdict::Slow)
    return reruns;
  // No other compile gets as far as that failure, such as the end of memory.
  if (isFinding(again.verdict))
    return secondsOf(again) > deadline ? Reruns{.runs = 1, .failures = 1}
                                       : reruns;
  if (secondsOf(overrun) > 0.75 * deadline && secondsOf(again) < deadline / 4)
    return rerun(rig, failing.program, symptom, 1, mostRuns);
  again.fail({Verdict::Slow, overrun.place,
              "over the deadline in " + overrun.place.str() +
                  ", but done in twice the time"});
  return reruns;
}

Reruns confirm(Rig &rig, const FailingCase &failing) {
  if (failing.trial.harmedGpu())
    return {.runs = 1, .failures = 1};
  if (isOverrun(failing.trial))
    return confirmOverrun(rig, failing);
  return rerun(rig, failing.program, Symptom::of(failing.trial), 1, mostRuns);
}

/// One bug may show in two ways, but hardly in two stages. A compile that has
/// more time gets further.
bool explains(const Trial &instead, const Trial &failure) {
  if (isOverrun(failure))
    return isFinding(instead.verdict) || instead.verdict == Verdict::Slow;
  return isFinding(instead.verdict) &&
         instead.place.stage == failure.place.stage;
}

} // namespace tilefuzz::harness
