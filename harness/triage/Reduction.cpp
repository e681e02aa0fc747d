// Gives the minimizer its predicate, and checks what it returns.

#include "harness/triage/Reduction.h"

#include "harness/reduce/ir/Reduce.h"
#include "harness/workers/Interrupt.h"
#include "program/Error.h"
#include "program/Text.h"

#include <cmath>

namespace tilefuzz::harness {

using program::Program;
using program::Verdict;

namespace {

/// Candidates that the emulator passes may still fault on the GPU, through a
/// bug in ptxas. This many end the reduction.
constexpr int mostHarms = 2;
/// The failure may be flakier than it has seemed so far.
constexpr int confirmations = 5;
/// The deadlines that all tests of a hang may take together. A compile time
/// that doubles with each op would otherwise take hours.
constexpr int mostDeadlines = 15;

class Reducer {
public:
  Reducer(Rig &rig, Symptom symptom, const FailingCase &start,
          MinimizeOptions given, HangSearch resumed)
      : rig(rig), symptom(std::move(symptom)), start(start),
        options(std::move(given)), slips(resumed.slips),
        seconds(resumed.seconds), result{start}, best(start) {
    while (clones.size() + 1 < options.jobs)
      clones.push_back(rig.clone());
    options.contract = rig.contract();
  }

  Reduction run() {
    try {
      minimizeAndConfirm();
    } catch (const Interrupted &) {
      // What outlasts a short deadline may be merely slow.
      if (!isHurried)
        result.smallest = best;
      result.wasStopped = true;
    }
    result.tests = tests;
    result.search = {slips, seconds};
    return result;
  }

private:
  Rig &rig;
  Symptom symptom;
  FailingCase start;
  MinimizeOptions options;
  std::vector<Rig> clones;
  std::atomic<int> tests = 0;
  std::atomic<int> harms = 0;
  int slips;
  std::atomic<double> seconds;
  Reduction result;
  bool isHurried = false;
  /// The last step that the minimizer accepted.
  FailingCase best;
  std::mutex mutex;
  /// Of the candidates that failed since then, by their text.
  std::map<std::string, Trial> recent;

  bool hangs() const {
    return start.trial.verdict == Verdict::Timeout && !start.trial.ran();
  }

  /// For a failure that is no hang: a candidate that takes far longer than it
  /// did has met another bug, and is not worth a whole deadline.
  double patience() const {
    const reports::CpuSeconds &cpu = start.trial.cpu;
    return std::max(5.0, 10 * (cpu.compile + cpu.assemble));
  }

  bool isSpent() const {
    return hangs() && seconds >= mostDeadlines * rig.timeout();
  }

  /// At least twice the time in which the start gets to where it hangs. Most
  /// tests follow a kill, and so have a fresh worker too.
  double leastDeadline() {
    rig.refresh();
    double deadline = 0.3;
    while (deadline < rig.timeout()) {
      symptom.how.timeout = deadline / 2;
      if (test(start.program, 0))
        break;
      deadline *= 2;
    }
    return deadline;
  }

  /// A target may report so few stages that sound programs stay long in one.
  double hangDeadline(double least) const {
    double first = slips == 0 ? least : std::max(least, rig.timeout() / 80);
    return std::min(first * std::pow(4, slips), rig.timeout());
  }

  /// A confirmation has no deadline of its own, and is not charged.
  void charge(const Trial &trial) {
    double deadline = symptom.how.timeout;
    seconds += trial.verdict == Verdict::Timeout
                   ? deadline
                   : std::min(deadline, trial.cpu.compile + trial.cpu.assemble);
  }

  std::optional<Trial> test(const Program &candidate, int lane) {
    // That a large program overruns does not show that it hangs.
    if (harms >= mostHarms || (hangs() && isLarge(candidate)))
      return std::nullopt;
    ++tests;
    try {
      return symptom.findIn(lane == 0 ? rig : clones[lane - 1], candidate,
                            [&](const Trial &other) {
                              harms += other.harmedGpu();
                              charge(other);
                            });
    } catch (const InputError &) {
      return std::nullopt;
    }
  }

  bool stillFails(const Program &candidate, int lane) {
    std::optional<Trial> trial = test(candidate, lane);
    if (!trial)
      return false;
    std::string text = print(candidate);
    std::unique_lock lock(mutex);
    recent.emplace(std::move(text), std::move(*trial));
    return true;
  }

  void accept(const Program &program) {
    best = {program};
    if (auto tested = recent.find(print(program)); tested != recent.end())
      best.trial = std::move(tested->second);
    else
      best.trial.fail(symptom.trial.failure());
    best.trial.location = {};
    recent.clear();
  }

  /// A program shrinks further than IR, and a compile needs no inputs.
  void chooseForm() {
    Program other = start.program;
    other.original.reset();
    bool usesOriginal = rig.target().originalFor(start.program);
    if (usesOriginal && stillFails(other, 0)) {
      accept(other);
      result.smallest = start = best;
      return;
    }
    if (usesOriginal)
      other = start.trial.ran() ? start.program : asSource(start.program);
    if (other.source && !start.trial.ran()) {
      other.source->arguments.clear();
      other.parameters.clear();
    }
    best.program = start.program = std::move(other);
  }

  /// Each candidate that still hangs costs a whole deadline, so the first try
  /// has a short one. That may slip to a program that is only slow, and then
  /// the next try has a longer one.
  void minimizeAndConfirm() {
    chooseForm();
    if (hangs() && isLarge(start.program)) {
      std::optional<Hang> small = rig.findSmallHang(
          {start.program, start.trial.failure()}, symptom.how);
      if (!small)
        return;
      accept(small->program);
      result.smallest = start = best;
    }
    if (!hangs()) {
      tryOnce(std::min(rig.timeout(), patience()));
      return;
    }
    double least = leastDeadline();
    while (!tryOnce(hangDeadline(least)) && isHurried) {
      ++slips;
      if (result.wasStopped || isSpent())
        return;
    }
  }

  bool tryOnce(double timeout) {
    // What an earlier try accepted was not confirmed.
    best = start;
    recent.clear();
    MinimizeOptions watched = options;
    watched.onProgress = [&](const Program &program, std::string_view reducer,
                             int count) {
      accept(program);
      if (options.onProgress)
        options.onProgress(program, reducer, count);
    };
    watched.shouldStop = [&] {
      return isSpent() || (options.shouldStop && options.shouldStop());
    };
    symptom.how.timeout = timeout;
    isHurried = hangs() && timeout < rig.timeout();
    Predicate fails = std::bind_front(&Reducer::stillFails, this);
    Minimized minimized =
        start.program.source || start.program.original
            ? minimizeSource(rig.targetChoice(), start.program, fails, watched)
            : minimize(start.program, fails, watched);
    result.wasStopped = !minimized.finished && !isSpent();
    if (harms >= mostHarms || (result.wasStopped && !isHurried)) {
      result.smallest = best;
      return true;
    }

    // Parsed again, so that the trial's lines are those of the saved file.
    Program saved = program::parse(print(minimized.program));
    symptom.how.timeout = 0;
    rig.refresh();
    std::optional<Trial> confirmed = test(saved, 0);
    for (int attempt = 1; !confirmed && !isHurried && attempt < confirmations;
         ++attempt)
      confirmed = test(saved, 0);
    if (!confirmed)
      return false;
    result.smallest = {std::move(saved), std::move(*confirmed)};
    result.finished = minimized.finished;
    return true;
  }
};

} // namespace

Reduction reduce(Rig &rig, const Symptom &symptom, const FailingCase &start,
                 MinimizeOptions options, HangSearch resumed) {
  return Reducer(rig, symptom, start, std::move(options), resumed).run();
}

} // namespace tilefuzz::harness
