// When a campaign avoids a trigger, and when it stops doing so.

#include "harness/campaign/Steering.h"

#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

/// The bug needs a `neg` that feeds a `max`.
constexpr const char *reproducer = "n = neg x\nz = max n, y";
constexpr const char *withTrigger = "e = exp x\nn = neg e\nz = max n, y";
constexpr const char *withSameFeatures = "m = max x, y\nz = neg m";

class SteeringTest : public testing::Test {
protected:
  ScratchDirectory out;
  Rig rig = buggyRig({});
  std::optional<Steering> steering;

  void startRun(bool stillFails = true, bool isReduced = true) {
    steering.emplace(out.path(), rig);
    std::vector<std::shared_ptr<const Exemplar>> findings;
    if (stillFails)
      findings.push_back(std::make_shared<Exemplar>(
          StoredFinding{{{.id = "a", .ran = true},
                         {.minimized = isReduced, .trigger = {"max", "neg"}}}},
          kernelOf(reproducer)));
    steering->learn(findings);
  }
  void observe(int times, const char *ops, bool hits,
               std::string_view dtype = "f32") {
    program::Program program = kernelOf(ops, dtype);
    while (times-- > 0)
      steering->observe(
          program, {hits ? program::Verdict::Crash : program::Verdict::Pass},
          hits ? "a" : "");
  }
  int avoidedOf200(const char *ops, std::string_view dtype = "f32") {
    program::Program program = kernelOf(ops, dtype);
    int avoided = 0;
    for (uint64_t seed = 0; seed < 200; ++seed)
      avoided += steering->avoids(program, seed);
    return avoided;
  }
};

TEST_F(SteeringTest, ATriggerIsMostlyAvoidedAndItsMereFeaturesAreNot) {
  startRun();
  observe(100, withSameFeatures, false);
  observe(1, withTrigger, true);
  EXPECT_GT(avoidedOf200(withTrigger), 170);
  EXPECT_LT(avoidedOf200(withTrigger), 200);
  EXPECT_EQ(avoidedOf200(withSameFeatures), 0);

  std::optional<program::Program> changed =
      steering->sidestep(kernelOf(withTrigger));
  ASSERT_TRUE(changed);
  EXPECT_TRUE(features(*changed).contains("exp"));
  EXPECT_FALSE(factsOf(*changed).contains("neg > max"));
}

TEST_F(SteeringTest, ARuleNarrowsToWhatTheProgramsThatPassLack) {
  startRun();
  observe(100, withSameFeatures, false);
  observe(1, withTrigger, true);
  EXPECT_GT(avoidedOf200(reproducer, "i32"), 0);
  observe(1, reproducer, false, "i32");
  EXPECT_EQ(avoidedOf200(reproducer, "i32"), 0);
  EXPECT_GT(avoidedOf200(reproducer), 0);
}

TEST_F(SteeringTest, OneThatMostProgramsSurviveIsDropped) {
  startRun();
  observe(100, withSameFeatures, false);
  observe(1, withTrigger, true);
  observe(3, withTrigger, false);
  EXPECT_EQ(avoidedOf200(withTrigger), 0);
}

TEST_F(SteeringTest, OneThatManyProgramsSurviveLetsMoreThrough) {
  startRun();
  observe(400, withSameFeatures, false);
  observe(8, withTrigger, true);
  EXPECT_GT(avoidedOf200(withTrigger), 190);
  observe(16, withTrigger, false);
  EXPECT_NEAR(avoidedOf200(withTrigger), 178, 10);
}

TEST_F(SteeringTest, ACompileErrorIsAvoidedLessInTheRunThatFindsIt) {
  auto crash = std::make_shared<const Exemplar>(
      StoredFinding{{{.id = "a", .verdict = program::Verdict::Crash},
                     {.minimized = true, .trigger = {"max", "neg"}}}},
      kernelOf(reproducer));
  startRun(/*stillFails=*/false);
  steering->learn(crash);
  observe(100, withSameFeatures, false);
  observe(1, withTrigger, true);
  EXPECT_EQ(avoidedOf200(withTrigger), 0);
  observe(12, withTrigger, true);
  EXPECT_NEAR(avoidedOf200(withTrigger), 150, 25);
  steering->save();

  steering.emplace(out.path(), rig);
  steering->learn(crash);
  EXPECT_GT(avoidedOf200(withTrigger), 185);
}

TEST_F(SteeringTest, WrongResultsThatAwaitTriageSupportARuleButMakeNone) {
  startRun();
  observe(100, withSameFeatures, false);
  observe(3, reproducer, false);
  EXPECT_EQ(avoidedOf200(reproducer), 0);
  const char *unrelated = "z = flip x axis(0)";
  for (const char *ops : {reproducer, reproducer, unrelated, unrelated})
    steering->observe(kernelOf(ops), {program::Verdict::Mismatch, {"run"}}, "");
  observe(100, withSameFeatures, false);
  EXPECT_GT(avoidedOf200(reproducer), 150);
  EXPECT_EQ(avoidedOf200(unrelated), 0);
}

TEST_F(SteeringTest, ARuleThatOnlyTheBacklogSupportsIsStillApplied) {
  startRun();
  observe(400, withSameFeatures, false);
  for (int count = 0; count < 10; ++count)
    steering->observe(kernelOf(reproducer),
                      {program::Verdict::Mismatch, {"run"}}, "");
  observe(18, reproducer, false);
  EXPECT_GT(avoidedOf200(reproducer), 150);
}

TEST_F(SteeringTest, TheNextRunAvoidsFromItsStartUnlessTheBugIsFixed) {
  startRun(/*stillFails=*/true, /*isReduced=*/false);
  observe(100, withSameFeatures, false);
  observe(1, withTrigger, true);
  EXPECT_EQ(avoidedOf200(withTrigger), 0);
  observe(1, reproducer, true);
  steering->save();

  startRun(/*stillFails=*/true, /*isReduced=*/false);
  EXPECT_GT(avoidedOf200(withTrigger), 170);
  startRun(/*stillFails=*/false);
  EXPECT_EQ(avoidedOf200(withTrigger), 0);
}

TEST_F(SteeringTest, WithADamagedFileTheReproducerIsStillAvoided) {
  writeFile(out.path() / "steering-sm_90.json", "{\"format\": ");
  startRun();
  EXPECT_GT(avoidedOf200(reproducer), 150);
}

} // namespace
} // namespace tilefuzz::harness
