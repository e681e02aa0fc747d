// Reruns, reduces and blames, and checks that the bug is still the same one.

#include "harness/triage/Diagnosis.h"

#include "harness/triage/Signature.h"
#include "harness/workers/Interrupt.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

static constexpr int steadyRuns = 2;
static constexpr int flakyRuns = 10;
static constexpr int mostTries = 8;

std::string Diagnosis::signature() const {
  const auto &[program, trial] = reduction.smallest;
  if (!trial.ran())
    return isUnsteady ? unsteadySignature(trial) : signatureOf(trial, program);
  std::string where = fmt::format("{} in {}", name(trial.verdict), blame.str());
  return reduction.finished ? where + " with " + abridge(needs.trigger)
                            : where + ", not reduced";
}

reports::Finding Diagnosis::record() const {
  const auto &[program, trial] = reduction.smallest;
  const program::PassSet &skipped = program.skippedPasses;
  return {
      {.verdict = trial.verdict, .signature = signature(), .ran = trial.ran()},
      {.blame = blame.str(),
       .message = trial.message,
       .kind = trial.kind,
       .admitsGap = admitsGap(trial),
       .ops = countOps(program),
       .minimized = reduction.finished,
       .gpuOnly = isGpuOnly,
       .waiting = reduction.wasStopped,
       .frames = trial.frames,
       .evidence = blame.evidence,
       .cure = blame.cure(),
       .cures = blame.cures,
       .roles = blame.roles,
       .skip = {skipped.begin(), skipped.end()},
       .needIds = needs.ids,
       .needs = needs.texts,
       .workarounds = needs.workarounds,
       .trigger = needs.trigger,
       .reruns = reruns,
       .failedReruns = failedReruns}};
}

/// A stand-in for the target's code has bugs of its own, so it must fail in the
/// same way.
static FailingCase localizeInStandIn(Rig &rig, FailingCase failing) {
  Trial emulated = rig.run(failing.program,
                           {.where = How::Where::Emulator, .assemble = false});
  emulated.isUnsafe = failing.trial.harmedGpu();
  if (emulated.ran() && emulated.verdict == failing.trial.verdict)
    failing.trial = std::move(emulated);
  return failing;
}

FailingCase localize(Rig &rig, FailingCase failing) {
  Trial &trial = failing.trial;
  if (!trial.onGpu || !trial.ran())
    return failing;
  if (rig.runsItself())
    return localizeInStandIn(rig, std::move(failing));
  if (!trial.artifact)
    trial.artifact =
        rig.run(failing.program, {.where = How::Where::Nowhere}).artifact;
  if (!trial.artifact)
    return failing;
  Trial emulated = rig.emulate(failing.program, *trial.artifact);
  emulated.isUnsafe = trial.harmedGpu();
  if (isFinding(emulated.verdict))
    trial = std::move(emulated);
  return failing;
}

namespace {

class Investigation {
public:
  Investigation(Rig &rig, FailingCase original, const MinimizeOptions &options)
      : rig(rig), original(std::move(original)), options(options),
        symptom(Symptom::of(this->original.trial)) {}

  std::optional<Diagnosis> run(const program::Program &from,
                               HangSearch resumed) {
    const Trial first = original.trial;
    result.isGpuOnly = first.onGpu && first.ran();
    result.original = original.program;
    result.reduction = {.smallest = original, .search = resumed};
    if (first.harmedGpu()) {
      if (!first.artifact && !rig.runsItself())
        return std::nullopt;
      result.blame = blame(rig, symptom, original);
      result.blame.evidence.emplace_back(
          "It is not reduced, since that would repeat it on the GPU.");
      return result;
    }
    FailingCase start{from, first};
    if (!hangs() && !measure(start))
      return std::nullopt;
    try {
      if (restorePasses(start) && print(from) == print(original.program)) {
        result.reduction.smallest = original = start;
        result.original = start.program;
      }
      study(start);
      if (result.reduction.finished && first.ran() && guardAgainstSlip())
        study(original);
      if (result.reduction.finished && rig.isOnGpu() && !first.onGpu &&
          !first.isUnsafe && first.verdict == Verdict::Mismatch)
        showToGpu();
    } catch (const Interrupted &) {
      result.reduction.wasStopped = true;
    }
    // The place of a failure to compile takes no search.
    if (!first.ran() && !result.blame.isDetermined)
      result.blame = blame(rig, symptom, result.reduction.smallest);
    return result;
  }

private:
  Rig &rig;
  FailingCase original;
  const MinimizeOptions &options;
  Symptom symptom;
  Diagnosis result;

  /// Then each run costs a whole deadline.
  bool hangs() const { return original.trial.verdict == Verdict::Timeout; }

  /// Gives a flaky failure enough tries to show about nine times in ten.
  bool measure(FailingCase &start) {
    Reruns reruns = rerun(rig, start.program, symptom, steadyRuns, flakyRuns);
    result.isUnsteady = symptom.isUnsteady = reruns.isUnsteady;
    result.reruns = reruns.runs;
    result.failedReruns = reruns.isUnsteady ? reruns.runs : reruns.failures;
    if (result.failedReruns == 0)
      return false;
    if (result.failedReruns < reruns.runs)
      symptom.tries =
          std::min(2 * reruns.runs / reruns.failures + 1, mostTries);
    start.trial = std::move(reruns.trial);
    return true;
  }

  /// Puts back each skipped pass with which the failure stays. Says whether
  /// there was any.
  bool restorePasses(FailingCase &failing) {
    const program::PassSet before = failing.program.skippedPasses;
    if (before.empty())
      return false;
    program::PassSet needed = skippedOn(rig.target().info(), failing.program);
    bool harmedGpu = false;
    auto attempt = [&](const program::PassSet &fewer) {
      if (harmedGpu || (options.shouldStop && options.shouldStop()))
        return;
      program::Program candidate = failing.program;
      candidate.skippedPasses = fewer;
      // Parsed again, so that the trial's lines are those of the saved file.
      candidate = program::parse(print(candidate));
      if (std::optional<Trial> trial =
              symptom.findIn(rig, candidate, [&](const Trial &other) {
                harmedGpu |= other.harmedGpu();
              })) {
        failing = {std::move(candidate), std::move(*trial)};
        needed = fewer;
      }
    };
    attempt({});
    for (const std::string &pass : before)
      if (program::PassSet fewer = needed; fewer.erase(pass) && !fewer.empty())
        attempt(fewer);
    return failing.program.skippedPasses != before;
  }

  void study(const FailingCase &start) {
    int earlierTests = result.reduction.tests;
    result.reduction =
        reduce(rig, symptom, start, options, result.reduction.search);
    result.reduction.tests += earlierTests;
    FailingCase &smallest = result.reduction.smallest;
    result.blame = Blame::undetermined();
    result.needs = {};
    if (result.reduction.finished)
      restorePasses(smallest);
    if (result.reduction.finished && !hangs())
      takeRate(1);
    if (!smallest.trial.ran() ||
        (!result.reduction.wasStopped &&
         (smallest.trial.artifact || rig.runsItself())))
      result.blame = blame(rig, symptom, smallest);
    bool keepsIr = smallest.program.source || originalOf(smallest.program);
    if (keepsIr && rig.target().originalFor(original.program))
      result.blame.evidence.emplace_back(onlyOriginalFails);
    if (!result.reduction.finished)
      return;
    // Any change would be one of the translation, which does not fail.
    if (originalOf(smallest.program)) {
      result.needs.trigger = {"its own IR"};
      return;
    }
    result.needs = findNeeds(rig, symptom, smallest.program, original.program);
    if (result.needs.sawFlakiness && symptom.tries == 1 && !hangs()) {
      symptom.tries = mostTries;
      takeRate(flakyRuns);
      result.needs =
          findNeeds(rig, symptom, smallest.program, original.program);
    }
  }

  /// What cures the minimal program must cure the original. If it does not, the
  /// minimizer may have found another bug on its way, and the symptom is
  /// narrowed to keep it from doing so again. Says whether it was.
  bool guardAgainstSlip() {
    const How &how = symptom.how;
    auto cures = [&](const std::string &cure) {
      return rig.run(original.program, how.with(cure)).passed();
    };
    const std::vector<std::string> &found = result.blame.cures;
    if (llvm::any_of(found, cures) ||
        sharesNeed(rig, how, original.program, result.needs.ids))
      return false;
    std::optional<Trial> again = symptom.findIn(rig, original.program);
    if (!again)
      return false;
    original.trial = std::move(*again);
    symptom.curedBy = blame(rig, symptom, original).cure();
    if (symptom.curedBy.empty() && !found.empty() &&
        symptom.matches(rig.run(original.program, how.with(found.front()))))
      symptom.despite = found.front();
    return !symptom.curedBy.empty() || !symptom.despite.empty();
  }

  void takeRate(int leastRuns) {
    Reruns reruns = rerun(rig, result.reduction.smallest.program, symptom,
                          symptom.tries > 1 ? flakyRuns : leastRuns, flakyRuns);
    if (reruns.failures < reruns.runs)
      symptom.tries = mostTries;
    result.reruns = reruns.runs;
    result.failedReruns = reruns.failures;
  }

  /// What was reduced on the emulator must still be wrong where it was found.
  void showToGpu() {
    FailingCase &smallest = result.reduction.smallest;
    std::optional<Trial> real = wrongOnGpu(rig, smallest.program);
    if (!real && wrongOnGpu(rig, original.program)) {
      symptom.needsGpuToo = true;
      study(original);
      if (!result.reduction.finished)
        return;
      real = wrongOnGpu(rig, smallest.program);
    }
    result.blame.evidence.emplace_back(
        real ? "The GPU gives a wrong result too."
             : "The GPU happens to give a right result.");
    if (real)
      smallest.trial = std::move(*real);
  }
};

} // namespace

std::optional<Diagnosis> diagnose(Rig &rig, const FailingCase &original,
                                  const program::Program &start,
                                  const MinimizeOptions &options,
                                  HangSearch resumed) {
  return Investigation(rig, localize(rig, original), options)
      .run(start, resumed);
}

} // namespace tilefuzz::harness
