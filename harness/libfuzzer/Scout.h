// libFuzzer as a source of programs: the supervisor's end of the exchange.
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

#include "harness/campaign/Pool.h"
#include "harness/campaign/Source.h"
#include "program/Analysis.h"
#include "program/Random.h"

namespace tilefuzz::harness {

/// One lane's libFuzzer.
class Scout {
public:
  /// `command` starts a worker.
  Scout(Command command, Pool &pool, program::Random random)
      : command(std::move(command)), pool(pool), random(random) {}

  Draw next(std::span<Rig> rigs, ProgramSource::Avoids avoids);

private:
  Command command;
  Pool &pool;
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

/// For a campaign on the rigs of `openGuidedRigs`.
class LibFuzzerSource : public ProgramSource {
public:
  LibFuzzerSource(const Command &command, Pool &pool, uint64_t seed,
                  int lanes) {
    for (int lane = 0; lane < lanes; ++lane)
      scouts.emplace_back(command, pool,
                          program::Random(seed, /*stream=*/lane));
  }

  Draw next(int lane, std::span<Rig> rigs, Avoids avoids) override {
    Draw draw = scouts[lane].next(rigs, avoids);
    pairs.note(features(draw.program));
    return draw;
  }
  int64_t featurePairs() const override { return pairs.pairsTried(); }

private:
  std::vector<Scout> scouts;
  Chooser pairs{Chooser::Options()};
};

} // namespace tilefuzz::harness
