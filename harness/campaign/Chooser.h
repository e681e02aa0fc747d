// Chooses a campaign's programs, in favour of feature pairs not yet tried.

#pragma once

#include "generator/Mutator.h"
#include "harness/run/Target.h"

#include <llvm/ADT/DenseSet.h>

#include <condition_variable>

namespace tilefuzz::harness {

/// The generator's seed for a campaign's candidate. It stays below 2^53, so
/// that it survives any tool that reads numbers as doubles.
uint64_t programSeed(uint64_t campaignSeed, uint64_t index);

/// The features that the target lacks, or is too slow at.
std::set<std::string> shunnedBy(const TargetInfo &target);

struct Chosen {
  /// For `generator::draw`, which gives the same program with no campaign.
  uint64_t seed = 0;
  program::Program program;
};

/// Generating costs far less than compiling, so each program is the better of a
/// few candidates. They are generated in parallel, but chosen in turn, so the
/// sequence does not depend on the number of threads.
class Chooser {
public:
  struct Options {
    uint64_t seed = 0;
    /// Of the seed's candidates, every `shards`-th from `shard` on.
    int64_t shard = 0;
    int64_t shards = 1;
    generator::Options generator;
    /// If there are any, the programs are their mutants.
    std::vector<generator::Mutator> parents;
    /// A new program with one of these features is passed over, unless the
    /// profile makes little else. A seed still stands for the same program.
    std::set<std::string> shunned;
    /// With 1, nothing is favoured.
    int candidates = 2;

    /// Whether the user has asked for no particular kind of program.
    bool isUsual() const {
      return parents.empty() &&
             generator.profile == generator::Options().profile;
    }
  };

  /// Index 0 is the choice at `start` in the sequence. Whoever asks for an
  /// index generates the candidates of the one that is `ahead` further on, so
  /// that a slow candidate does not hold up the threads that come after it.
  explicit Chooser(Options options, int64_t start = 0, int64_t ahead = 0)
      : options(std::move(options)), start(start), ahead(ahead) {}

  /// Each index from 0 on must be asked for once, by any thread.
  Chosen choose(int64_t index);

  /// Counts the pairs of a program that came from elsewhere.
  void note(const std::set<std::string> &features);

  /// How many pairs of features have occurred together in a chosen program.
  int64_t pairsTried() const;

private:
  using Pairs = std::vector<std::pair<unsigned, unsigned>>;

  struct Round {
    std::vector<Chosen> candidates;
    std::vector<std::set<std::string>> features;
    /// What the generator threw, for whoever asks for this round.
    std::exception_ptr error;
    size_t winner = 0;
  };

  Options options;
  int64_t start;
  int64_t ahead;
  mutable std::mutex mutex;
  std::condition_variable roundAdded;
  /// By index, from when they are generated until they are asked for.
  std::map<int64_t, Round> rounds;
  /// The first round that has no winner yet.
  int64_t turn = 0;
  std::map<std::string, unsigned> featureIds;
  llvm::DenseSet<std::pair<unsigned, unsigned>> tried;

  void addRound(int64_t index);
  Pairs pairsOf(const std::set<std::string> &features);
  size_t takeNewest(const std::vector<std::set<std::string>> &candidates);
};

/// The program of `seed`, or of a seed that follows from it and gives nothing
/// that is shunned. It has the planned features of `rival`, if there is one.
Chosen drawCandidate(const Chooser::Options &options, uint64_t seed,
                     const Chosen *rival = nullptr);

} // namespace tilefuzz::harness
