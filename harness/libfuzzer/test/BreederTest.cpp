// What libFuzzer's mutator and crossover make, and what the pool keeps.

#include "harness/libfuzzer/Breeder.h"

#include "harness/campaign/Pool.h"
#include "harness/workers/Files.h"
#include "oracle/Oracle.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Breeder, GenerationsFromRubbishAreValidAndDefined) {
  Breeder breeder;
  std::vector<std::string> corpus = {"not a program"};
  int children = 0;
  for (uint64_t seed = 0; seed < 21; ++seed) {
    std::string input =
        seed % 3 ? "" : breeder.cross(corpus.back(), corpus[seed / 2], seed);
    children += !input.empty();
    if (input.empty())
      input = breeder.mutate(corpus.back(), seed);
    EXPECT_NE(input, corpus.back());
    EXPECT_LE(input.size(), longestInput);
    program::Program program = program::parse(input);
    for (size_t set = 0; set < program.inputSets(); ++set)
      EXPECT_FALSE(oracle::Prediction(program, set, oracle::Contract::weakest())
                       .undefined());
    corpus.push_back(input);
  }
  EXPECT_GE(children, 4);
}

TEST(Breeder, AProgramComesBackOnEachArchitectureAndWithEachSetOfPasses) {
  std::string parent = print(program::parse(R"(tile 1
launch grid(1) warps(1) stages(1)
buffer x : f32[1] = values(0.5)
buffer out : f32[1]
v = load x
store out, v
)"));
  Breeder breeder{.passes = {"fold", "tidy"}};
  std::set<Arch> archs;
  std::set<program::PassSet> skipped;
  for (uint64_t seed = 0; seed < 200; ++seed)
    if (std::string input = breeder.mutate(parent, seed);
        input.ends_with(parent)) {
      archs.insert(archOf(program::parse(input)));
      skipped.insert(program::parse(input).skippedPasses);
    }
  EXPECT_THAT(archs, ElementsAre(80, 89, 90));
  EXPECT_EQ(skipped.size(), 4U);
}

TEST(Pool, KeepsOnlyWhatReachesAFeatureFirstAndReadsItInTheNextRun) {
  ScratchDirectory folder;
  std::string first = Breeder().mutate("", 1);
  std::string second = Breeder().mutate("", 2);
  std::vector<std::string> notices;
  Pool pool(folder.path());
  notices = pool.readCases({}, 0, longestInput);
  pool.offer(first, {1, 2});
  pool.offer(second, {2});
  EXPECT_EQ(listDirectory(folder.path()).size(), 1U);

  writeFile(folder.path() / "broken.tile", "tile 1\nrubbish");
  Pool next(folder.path());
  notices = next.readCases({}, 0, longestInput);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("broken.tile:2:")));
  EXPECT_EQ(next.takeUnread(), first);
  EXPECT_EQ(next.takeUnread(), std::nullopt);
  next.offer(first, {1, 2});
  next.offer(second, {2, 3});
  EXPECT_THAT(next.describe(), HasSubstr("2 cases, of which 1 are new"));
  EXPECT_EQ(listDirectory(folder.path()).size(), 3U);
}

TEST(Breeder, ChildrenKeepToAFixedArchitectureAndToAllPasses) {
  program::Program parent = generator::generate(1);
  parent.description = "arch: sm_80";
  parent.skippedPasses = {"cse"};
  Breeder fixed{.arch = 89};
  for (uint64_t seed = 0; seed < 8; ++seed) {
    program::Program child = program::parse(fixed.mutate(print(parent), seed));
    EXPECT_EQ(child.description, "arch: sm_89") << seed;
  }
}

} // namespace
} // namespace tilefuzz::harness
