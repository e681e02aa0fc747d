// Where a campaign's programs come from.

#pragma once

#include "harness/campaign/Chooser.h"
#include "harness/run/Rig.h"

#include <deque>

namespace tilefuzz::harness {

struct Draw {
  program::Program program;
  /// For `tilefuzz gen`, if that gives it again.
  std::optional<uint64_t> seed;
  /// Settles what a campaign leaves to chance. It is `seed`, if there is one.
  uint64_t dice = 0;
  /// From a source that had to run the program to learn from it: what came of
  /// that. It is then tried nowhere else.
  std::optional<Trial> trial;
  /// The one to try it on first.
  size_t rig = 0;
  /// Whether it is a stored case, which has its passes and its advice.
  bool isSettled = false;
  /// How it was made, where the source has several ways.
  std::string origin;
  /// The CPU time that making it took.
  double seconds = 0;
  /// How often the target's advice for it has been drawn again.
  uint64_t adviceRedraws = 0;
};

/// All lanes share one.
class ProgramSource {
public:
  virtual ~ProgramSource() = default;

  /// Whether to pass over a program, for a source that runs them itself. `seed`
  /// settles what is left to chance.
  using Avoids =
      llvm::function_ref<bool(const program::Program &, uint64_t seed)>;

  /// `rigs` are the lane's own. Throws EnvironmentError and Interrupted.
  virtual Draw next(int lane, std::span<Rig> rigs, Avoids avoids) = 0;

  /// As `Feedback::learn` gave it, with the CPU time that the draw took in all.
  virtual void learn(const Draw &, double /*rarity*/, double /*seconds*/) {}

  /// How far a run that resumes this one may skip ahead in the sequence.
  virtual int64_t progress() const { return 0; }
  /// How many pairs of features have occurred together in its programs.
  virtual int64_t featurePairs() const = 0;
};

/// The generator's programs, or mutants of given ones, in a fixed sequence. The
/// architectures take turns.
class GeneratedSource : public ProgramSource {
public:
  /// `byArch` differ only in what they shun. Each program leaves out those of
  /// `passesToVary` that its seed draws.
  GeneratedSource(std::vector<Chooser::Options> byArch, int64_t start,
                  int lanes, std::vector<std::string> passesToVary);

  Draw next(int lane, std::span<Rig> rigs, Avoids avoids) override;
  /// Each lane may be in the middle of a program.
  int64_t progress() const override {
    return std::max<int64_t>(nextChoice - lanes, 0);
  }
  int64_t featurePairs() const override;

  size_t archs() const { return byArch.size(); }
  const Chooser::Options &programs(size_t arch = 0) const {
    return byArch[arch];
  }
  /// Whether a draw from elsewhere has nothing that is shunned or left out.
  bool admits(const Draw &draw) const;
  /// Gives it the passes that `seed` draws, and the form that a file holds.
  void settle(Draw &draw, uint64_t seed) const;

private:
  std::vector<Chooser::Options> byArch;
  std::deque<Chooser> choosers;
  int lanes;
  std::vector<std::string> passesToVary;
  std::atomic<int64_t> nextChoice = 0;
};

/// Warps only double or halve, which keeps a thread's share of a tile bounded.
void varyLaunch(Draw &draw);

/// For each of the architectures that `rigs` take in turn. A feature is worth
/// drawing for one if any of the targets takes it there, and soon enough.
std::vector<Chooser::Options> programsFor(llvm::ArrayRef<Rig> rigs,
                                          size_t archs,
                                          const Chooser::Options &programs);

/// For `Run::sequence`.
std::string sequenceOf(const Chooser::Options &programs,
                       llvm::ArrayRef<Arch> archs);

} // namespace tilefuzz::harness
