// Facts name the ops of a trigger, and only those ops change.

#include "harness/triage/Sidestep.h"

#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using testing::IsSupersetOf;
using testing::Key;

std::optional<program::Program> without(const std::string &fact,
                                        std::string_view ops,
                                        std::vector<std::string> cures,
                                        std::string_view dtype = "f32") {
  return sidestep(kernelOf(ops, dtype), {{fact}, std::move(cures)},
                  oracle::Contract::unstated(),
                  [&](const program::Program &candidate) {
                    return !factsOf(candidate).contains(fact);
                  });
}

TEST(Facts, TellWhatFeedsWhatAndInWhichLoop) {
  program::Program program = kernelOf(R"(s = flip x axis(0)
z = for i from 0 to 2 step 1 unroll(2) carry(t = y) {
  n = neg s
  f = flip n axis(0)
  u = max f, t
  yield u
})");
  Facts facts = factsOf(program);
  EXPECT_THAT(facts,
              IsSupersetOf({Key("neg > flip"), Key("flip ~> flip"),
                            Key("max in for.unroll"), Key("max > max"),
                            Key("flip elements < 32"), Key("warps >= 2")}));
  EXPECT_FALSE(facts.contains("flip > flip"));
  EXPECT_FALSE(facts.contains("load in for"));
}

TEST(Facts, TellWhetherACarriedValueTrailsItsAlias) {
  auto factsWith = [](const std::string &initial) {
    return factsOf(
        kernelOf("w, z = for i from 0 to 2 step 1 carry(t = x, u = " + initial +
                 ") {\n  n = neg t\n  yield n, t\n}"));
  };
  EXPECT_TRUE(factsWith("x").contains("a carried value trails its alias"));
  EXPECT_TRUE(factsWith("y").contains("a carried value trails another"));
  EXPECT_FALSE(factsWith("y").contains("a carried value trails its alias"));
}

TEST(Sidestep, ACureIsMadeOnlyInTheOpsOfTheTrigger) {
  std::optional<program::Program> changed = without(
      "neg > max", "n = neg x\nm = max n, y\nz = max m, x", {"max>sub"});
  ASSERT_TRUE(changed);
  EXPECT_THAT(print(*changed),
              testing::HasSubstr("m = sub n, y\nz = max m, x"));
}

TEST(Sidestep, WithoutACureTheOpGivesWayToALoadAndItsOperandIsStored) {
  std::optional<program::Program> changed =
      without("flip", "e = exp x\nf = flip e axis(0)\nz = max f, y", {});
  ASSERT_TRUE(changed);
  EXPECT_THAT(features(*changed), IsSupersetOf({"exp", "max"}));
  EXPECT_FALSE(features(*changed).contains("flip"));
}

TEST(Sidestep, ACureThatLeavesTheProgramUndefinedIsNotTaken) {
  std::optional<program::Program> changed =
      without("max", "m = max x, x\nz = div y, m", {"max>sub"}, "i32");
  ASSERT_TRUE(changed);
  EXPECT_FALSE(features(*changed).contains("sub"));
}

} // namespace
} // namespace tilefuzz::harness
