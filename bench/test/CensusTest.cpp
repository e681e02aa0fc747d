// The generator's targets on a small sample. docs/generator.md has the figures
// for a large one.

#include "bench/Census.h"
#include "bench/Triggers.h"
#include "generator/Generator.h"
#include "program/Text.h"

namespace tilefuzz::bench {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

TEST(Triggers, AreFoundInTheFieldCases) {
  auto triggersIn = [](const std::string &name) {
    return triggersOf(program::parseFile("corpus/field/" + name + ".tile"));
  };
  EXPECT_THAT(triggersIn("fp8-padded-block-load"),
              testing::ElementsAre("checked, zero-padded fp8 block load",
                                   "as in fp8-padded-block-load"));
  EXPECT_THAT(triggersIn("fp8-widen-scale"), Contains("as in fp8-widen-scale"));
  EXPECT_THAT(triggersIn("masked-where-inf-dot"),
              IsSupersetOf({"infinity of a where shows at an output",
                            "as in masked-where-inf-dot"}));
}

TEST(DefaultPrograms, AreVariedAndTightlyJudged) {
  Census census;
  for (uint64_t seed = 0; seed < 400; ++seed)
    census.add(generator::generate(seed));
  EXPECT_EQ(census.undefinedSets, 0);
  EXPECT_GE(census.exact, 0.6 * census.programs);
  EXPECT_LE(census.undecided, 0.02 * census.programs);
  EXPECT_LT(census.mostlyUndecided, 0.01 * census.programs);

  // The rarer pairs and the shapes of whole field cases need more programs.
  std::vector<std::string> missing = census.missingFeatures();
  EXPECT_THAT(missing, testing::Each(testing::HasSubstr(".")));
  EXPECT_LE(missing.size(), legalPairs().size() / 10);
  for (const std::string &name : triggerNames())
    if (!name.starts_with("as in"))
      EXPECT_GE(census.triggers[name], 0.01 * census.programs) << name;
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
