// The generator's targets on a small sample. docs/generator.md has the figures
// for a large one.

#include "bench/Census.h"
#include "bench/Triggers.h"
#include "generator/Generator.h"

namespace tilefuzz::bench {
namespace {

TEST(DefaultPrograms, AreVariedAndTightlyJudged) {
  Census census;
  for (uint64_t seed = 0; seed < 400; ++seed)
    census.add(generator::generate(seed));
  EXPECT_EQ(census.undefinedSets, 0);
  EXPECT_GE(census.exact, 0.6 * census.programs);
  EXPECT_LE(census.undecided, 0.02 * census.programs);
  EXPECT_LT(census.mostlyUndecided, 0.01 * census.programs);

  // The rarer pairs and the shapes of whole field cases need more programs.
  Census wider = census;
  for (uint64_t seed = 0; seed < 200; ++seed)
    wider.add(generator::generate(seed, {"extras"}));
  EXPECT_EQ(wider.undefinedSets, 0);
  std::vector<std::string> missing = wider.missingFeatures();
  EXPECT_THAT(missing, testing::Each(testing::HasSubstr(".")));
  EXPECT_LE(missing.size(), legalPairs().size() / 4);
  auto share = [&](const std::string &name) {
    return double(census.triggers[name]) / double(census.programs);
  };
  for (const std::string &name : triggerNames())
    if (name == "dot that may be too small")
      EXPECT_LT(share(name), 0.01);
    else if (!name.starts_with("as in"))
      EXPECT_GE(share(name), 0.01) << name;
  EXPECT_GE(share("matmul loop that can be pipelined"), 0.14);
  EXPECT_GE(share("dot for tensor cores"), 0.25);
}

TEST(DefaultPrograms, ShowMostErrorsAtAnOutput) {
  Census census;
  for (uint64_t seed = 0; seed < 250; ++seed) {
    program::Random random(seed);
    census.addTries(corrupt(generator::generate(seed), random, 4));
  }
  // The target of 85%, less three standard errors of a sample this small.
  EXPECT_GE(census.noticing.caughtShare(), 0.81);
}

} // namespace
} // namespace tilefuzz::bench
