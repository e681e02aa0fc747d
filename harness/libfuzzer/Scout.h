// One lane's libFuzzer, and the supervisor's end of the exchange with it.
//
// `fuzz-compiler --worker` speaks the protocol of every worker, and waits for
// the supervisor twice in each turn of libFuzzer's loop:
//
//   -> {"type": "draw"}                   with an "input" to take as it is
//   <- {"type": "input", "input": "..."}  what libFuzzer's mutator made
//   -> {"type": "run"}                    or another draw, to pass it over
//   <- {"type": "stage", ...}
//   <- {"type": "result", "result": ...}  with the features that it reached
//
// So libFuzzer measures coverage and chooses what to mutate, and the campaign
// keeps all else. It has each input before that can crash, counts deadlines in
// CPU time, steers away from the bugs that it knows, and stops on the count.
// libFuzzer's own -fork would give none of these.

#pragma once

#include "harness/libfuzzer/Pool.h"
#include "harness/triage/Rig.h"
#include "program/Random.h"

namespace tilefuzz::harness {

/// What the scouts of a campaign share.
struct Guide {
  /// Starts a worker.
  Command command;
  Pool &pool;
  uint64_t seed = 0;
};

class Scout {
public:
  Scout(const Guide &guide, int lane)
      : guide(guide), random(guide.seed, /*stream=*/lane) {}

  struct Step {
    FailingCase tried;
    /// The rig whose triage a failure is for.
    size_t rig = 0;
  };

  /// Tries one program that it does not `avoid`, on a copy of the rigs of
  /// `openGuidedRigs`. Throws EnvironmentError and Interrupted.
  Step
  next(std::span<Rig> rigs,
       llvm::function_ref<bool(const program::Program &, uint64_t seed)> avoid);

private:
  const Guide &guide;
  program::Random random;
  std::unique_ptr<Worker> worker;
  /// Of the pool's worthy inputs, those that this worker has not run, and how
  /// many have been considered for that list.
  std::vector<size_t> lessons;
  size_t considered = 0;
  std::set<uint64_t> alreadyRun;

  void start();
  std::optional<std::string> takeLesson();
  std::string draw(const std::optional<std::string> &given, double &seconds);
  Trial run(const std::string &input, Rig &rig);
};

} // namespace tilefuzz::harness
