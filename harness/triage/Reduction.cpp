// Gives the minimizer its predicate, and checks what it returns.

#include "harness/triage/Reduction.h"

#include "harness/triage/Signature.h"
#include "harness/workers/Interrupt.h"
#include "program/Error.h"
#include "program/Text.h"

namespace tilefuzz::harness {

using program::Program;
using program::Verdict;

namespace {

class Reducer {
public:
  Reducer(const Rig &rig, const FailingCase &original, MinimizeOptions given)
      : original(original), options(std::move(given)),
        fullTimeout(rig.timeout()), result{original}, unconfirmed(original) {
    bool useEmulator = harmedGpu(rig, original.trial);
    for (int lane = 0; lane < options.jobs; ++lane)
      rigs.push_back(useEmulator ? rig.cloneOnEmulator() : rig.clone());
    options.contract = rigs[0].contract();
    for (Rig &each : rigs)
      each.options().assemble = original.trial.ran()
                                    ? each.isOnGpu()
                                    : original.trial.place.stage == "ptxas";
  }

  Reduction run(bool mustReproduce) {
    try {
      if (!mustReproduce || test(original.program, 0))
        minimizeAndConfirm();
    } catch (const Interrupted &) {
      result.smallest = unconfirmed;
    }
    return result;
  }

private:
  const FailingCase &original;
  MinimizeOptions options;
  double fullTimeout;
  std::vector<Rig> rigs;
  std::mutex mutex;
  Reduction result;
  /// The last step that the minimizer accepted.
  FailingCase unconfirmed;

  std::optional<Trial> test(const Program &candidate, int lane) {
    Trial trial;
    try {
      trial = rigs[lane].run(candidate);
    } catch (const InputError &) {
      return std::nullopt;
    }
    std::unique_lock lock(mutex);
    ++result.tests;
    result.cpuSeconds +=
        trial.cpu.compile + trial.cpu.assemble + trial.cpu.execute;
    if (!failsTheSameWay(original.trial, trial))
      return std::nullopt;
    return trial;
  }

  void setTimeout(double seconds) {
    for (Rig &rig : rigs)
      rig.options().timeout = seconds;
  }

  /// Each candidate that still hangs costs a whole deadline, so the first try
  /// has a short one. That may slip to a program that is only slow, and then
  /// the next try has a longer one.
  void minimizeAndConfirm() {
    bool hangs =
        original.trial.verdict == Verdict::Timeout && !original.trial.ran();
    double timeout = hangs ? std::max(fullTimeout / 20, 0.3) : fullTimeout;
    while (!tryOnce(std::min(timeout, fullTimeout)) && timeout < fullTimeout)
      timeout *= 4;
  }

  bool tryOnce(double timeout) {
    MinimizeOptions watched = options;
    watched.onProgress = [&](const Program &best, std::string_view reducer,
                             int tests) {
      unconfirmed.program = best;
      if (options.onProgress)
        options.onProgress(best, reducer, tests);
    };
    setTimeout(timeout);
    Minimized minimized = minimize(
        original.program,
        [&](const Program &candidate, int lane) {
          return test(candidate, lane).has_value();
        },
        watched);

    // Parsed again, so that the trial's lines are those of the saved file.
    Program saved = program::parse(print(minimized.program));
    setTimeout(fullTimeout);
    rigs[0].refresh();
    std::optional<Trial> confirmed = test(saved, 0);
    if (!confirmed)
      return false;
    result.smallest = {std::move(saved), std::move(*confirmed)};
    result.finished = minimized.finished;
    return true;
  }
};

} // namespace

Reduction reduce(const Rig &rig, const FailingCase &original,
                 MinimizeOptions options) {
  return Reducer(rig, original, std::move(options))
      .run(/*mustReproduce=*/harmedGpu(rig, original.trial));
}

} // namespace tilefuzz::harness
