// Which programs a campaign takes.

#include "harness/campaign/Chooser.h"

#include "harness/campaign/Lanes.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

std::vector<uint64_t> seedsOf(Chooser &chooser, int count, int threads = 1) {
  std::vector<uint64_t> seeds(count);
  std::atomic<int> next = 0;
  Lanes().run(threads, [&](int) {
    for (int index = 0; (index = next++) < count;)
      seeds[index] = chooser.choose(index).seed;
  });
  return seeds;
}

TEST(Chooser, TheSequenceIsTheSameOnAnyNumberOfThreads) {
  Chooser alone({.seed = 5});
  Chooser shared({.seed = 5});
  EXPECT_EQ(seedsOf(alone, 20), seedsOf(shared, 20, 4));
}

TEST(Chooser, GeneratingAheadChangesNeitherTheSequenceNorThePairs) {
  Chooser alone({.seed = 5});
  Chooser early({.seed = 5}, /*start=*/0, /*ahead=*/3);
  EXPECT_EQ(seedsOf(alone, 20), seedsOf(early, 20, 4));
  EXPECT_EQ(alone.pairsTried(), early.pairsTried());
}

TEST(Chooser, AChosenProgramComesBackFromItsSeedAlone) {
  Chosen chosen = Chooser({.seed = 5}).choose(0);
  EXPECT_EQ(print(generator::generate(chosen.seed)), print(chosen.program));
}

TEST(Chooser, PassesOverWhatIsShunnedUnlessTheProfileAsksForIt) {
  Chooser chooser({.seed = 5, .shunned = {"dot.large", "f8e4m3"}});
  for (int64_t index = 0; index < 30; ++index) {
    Chosen chosen = chooser.choose(index);
    std::set<std::string> names = features(chosen.program);
    EXPECT_FALSE(names.contains("dot.large") || names.contains("f8e4m3"));
    EXPECT_EQ(print(generator::generate(chosen.seed)), print(chosen.program));
  }
  Chooser asked(
      {.seed = 5, .generator = {"large-dots"}, .shunned = {"dot.large"}});
  EXPECT_TRUE(features(asked.choose(0).program).contains("dot.large"));
}

TEST(Chooser, ShardsShareNoProgram) {
  std::set<uint64_t> seeds;
  for (int shard = 0; shard < 3; ++shard) {
    Chooser chooser({.seed = 5, .shard = shard, .shards = 3});
    for (uint64_t seed : seedsOf(chooser, 8))
      seeds.insert(seed);
  }
  EXPECT_EQ(seeds.size(), 24U);
}

TEST(Chooser, ItTriesMorePairsThanBlindChoice) {
  Chooser steered({.seed = 5});
  Chooser blind({.seed = 5, .candidates = 1});
  seedsOf(steered, 150);
  seedsOf(blind, 150);
  EXPECT_GT(steered.pairsTried(), blind.pairsTried());
}

} // namespace
} // namespace tilefuzz::harness
