// A source that spends its time on whatever reaches new parts of the compiler.

#pragma once

#include "generator/Dice.h"
#include "harness/campaign/Payoffs.h"
#include "harness/campaign/Pool.h"
#include "harness/campaign/Source.h"

namespace tilefuzz::harness {

/// Between the programs of a fixed sequence, it puts mutants and crosses of the
/// pool's cases, and programs of other profiles. On a target that does not say
/// what it reaches, it gives the sequence alone.
class GuidedSource : public ProgramSource {
public:
  GuidedSource(GeneratedSource &sequence, Pool &pool, uint64_t seed);

  Draw next(int lane, std::span<Rig> rigs, Avoids avoids) override;
  void learn(const Draw &draw, double rarity, double seconds) override;
  int64_t progress() const override { return sequence.progress(); }
  int64_t featurePairs() const override { return sequence.featurePairs(); }

private:
  enum class Way : uint8_t { Sequence, Profile, Mutant, Cross, Moved, Unread };
  struct Origin {
    Way way;
    /// For `Draw::origin`.
    std::string name;
    /// While all pay alike.
    int weight;
    std::string profile = {};
  };

  GeneratedSource &sequence;
  Pool &pool;
  std::vector<Origin> origins;
  std::mutex mutex;
  generator::Dice dice;
  bool hasLearnt = false;
  Payoffs byOrigin;
  /// By the features of programs: their ops, dtypes, options and advice.
  Payoffs byFeature;

  std::pair<const Origin &, uint64_t> chooseOrigin();
  double promiseOf(const program::Program &program);
  std::optional<Draw> make(const Origin &origin, generator::Dice &own,
                           std::span<Rig> rigs);
  Draw generate(const std::string &profile, generator::Dice &own);
};

} // namespace tilefuzz::harness
