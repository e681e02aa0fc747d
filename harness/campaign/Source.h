// Where a campaign's programs come from.

#pragma once

#include "harness/campaign/Chooser.h"
#include "harness/run/Rig.h"

namespace tilefuzz::harness {

struct Draw {
  program::Program program;
  /// For `tilefuzz gen`, if that gives it again.
  std::optional<uint64_t> seed;
  /// From a source that had to run the program to learn from it: what came of
  /// that, and on which of the rigs. It is then tried nowhere else.
  std::optional<Trial> trial;
  size_t rig = 0;
  /// The CPU time that making it took.
  double seconds = 0;
};

/// All lanes share one.
class ProgramSource {
public:
  virtual ~ProgramSource() = default;

  /// Whether to pass over a program. `seed` settles what is left to chance.
  using Avoids =
      llvm::function_ref<bool(const program::Program &, uint64_t seed)>;

  /// `rigs` are the lane's own. Throws EnvironmentError and Interrupted.
  virtual Draw next(int lane, std::span<Rig> rigs, Avoids avoids) = 0;

  /// How far a run that resumes this one may skip ahead in the sequence.
  virtual int64_t progress() const { return 0; }
  /// How many pairs of features have occurred together in its programs.
  virtual int64_t featurePairs() const = 0;
};

/// The generator's programs, or mutants of given ones, in a fixed sequence.
class GeneratedSource : public ProgramSource {
public:
  /// Each program leaves out those of `passesToVary` that its seed draws.
  GeneratedSource(const Chooser::Options &options, int64_t start, int lanes,
                  std::vector<std::string> passesToVary)
      : chooser(options, start, /*ahead=*/lanes - 1), lanes(lanes),
        mutates(!options.parents.empty()),
        passesToVary(std::move(passesToVary)) {}

  Draw next(int lane, std::span<Rig> rigs, Avoids avoids) override;
  /// Each lane may be in the middle of a program.
  int64_t progress() const override {
    return std::max<int64_t>(nextChoice - lanes, 0);
  }
  int64_t featurePairs() const override { return chooser.pairsTried(); }

private:
  Chooser chooser;
  int lanes;
  bool mutates;
  std::vector<std::string> passesToVary;
  std::atomic<int64_t> nextChoice = 0;
};

/// For `Run::sequence`.
std::string sequenceOf(const Chooser::Options &programs);

} // namespace tilefuzz::harness
