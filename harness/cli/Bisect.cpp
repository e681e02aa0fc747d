// `tilefuzz bisect`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/triage/FixCheck.h"
#include "harness/triage/Signature.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Text.h"

namespace tilefuzz::harness {

using reports::BisectStep;
using State = BisectStep::State;

/// Releases rename their passes and reword their errors, so failures count as
/// one bug if their verdicts are alike. A build without assertions crashes
/// instead.
static State stateOf(const Trial &trial, const Rig &rig,
                     std::optional<reports::Finding> &bug) {
  if (trial.passed())
    return (bug ? canShow(rig, *bug) : !rig.setup().lacksDevice)
               ? State::Good
               : State::Unknown;
  if (!isFinding(trial.verdict))
    return State::Unknown;
  if (!bug)
    bug = reports::Finding{{.verdict = trial.verdict, .ran = trial.ran()}};
  auto asCrash = [](program::Verdict verdict) {
    return verdict == program::Verdict::Assert ? program::Verdict::Crash
                                               : verdict;
  };
  bool isSame = trial.ran() == bug->ran &&
                isSameKind(asCrash(trial.verdict), asCrash(bug->verdict));
  return isSame ? State::Bad : State::Unknown;
}

static BisectStep tryTarget(const Case &loaded, const std::string &target,
                            std::optional<reports::Finding> &bug) {
  BisectStep step{target};
  RigChoice choice = loaded.rig;
  choice.target.spec = target;
  try {
    Rig rig = openRig(choice);
    step.release = rig.setup().release;
    Trial trial = runFor(bug.value_or(reports::Finding()), rig, loaded.program);
    step.verdict = trial.verdict;
    step.message = trial.message;
    step.state = stateOf(trial, rig, bug);
    if (trial.passed() && step.state == State::Unknown)
      step.message = "it was not run where the bug could show";
  } catch (const EnvironmentError &error) {
    step.message = error.what();
  }
  return step;
}

ExitStatus bisectCommand(const Arguments &arguments) {
  Arguments named = arguments;
  named.target = arguments.otherTargets.at(0);
  Case loaded = loadCase(named);
  std::optional<reports::Finding> bug = loaded.finding;

  reports::Bisection bisection;
  {
    Progress progress;
    for (auto [index, target] : llvm::enumerate(arguments.otherTargets)) {
      progress.update("trying " + target);
      const BisectStep &step =
          bisection.steps.emplace_back(tryTarget(loaded, target, bug));
      if (step.verdict == program::Verdict::Invalid)
        throw InputError(loaded.path + ": " + step.message);
      if (step.state == State::Bad) {
        bisection.firstBad = bisection.firstBad.value_or(index);
        bisection.firstFixed.reset();
      }
      if (step.state == State::Good && bisection.firstBad &&
          !bisection.firstFixed)
        bisection.firstFixed = index;
    }
  }
  emitResult(arguments.json ? reports::render(bisection) : summary(bisection));
  if (llvm::any_of(bisection.steps, [](const BisectStep &step) {
        return step.verdict && isFinding(*step.verdict);
      }))
    return ExitStatus::Finding;
  bool anyPassed = llvm::any_of(bisection.steps, [](const BisectStep &step) {
    return step.state == State::Good;
  });
  return anyPassed ? ExitStatus::Clean : ExitStatus::BadEnvironment;
}

} // namespace tilefuzz::harness
