// Triage for a target that runs programs itself. The in-tree compiler and the
// emulator play its back end and its GPU.

#include "harness/triage/Diagnosis.h"
#include "harness/triage/test/BuggyTarget.h"
#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

/// What the target does on its own.
struct Habits {
  std::vector<Bug> bugs;
  bool isRightUnoptimized = false;
  /// Of each launch.
  std::optional<Verdict> launchFailure;
  std::optional<Verdict> loadFailure;
  bool hasStandIn = true;
  /// Whether it lists the passes of its own back end, and heeds `skip`.
  bool hasPasses = false;
};

class OwnRunner : public BuggyTarget {
public:
  OwnRunner(Habits habits, std::vector<Bug> standInBugs)
      : BuggyTarget(std::move(standInBugs)), habits(std::move(habits)),
        backEnd(this->habits.bugs), stated(BuggyTarget::info()) {
    stated.runsItself = true;
    stated.givesArtifacts = this->habits.hasStandIn;
  }

  int launches = 0;

  const TargetInfo &info() const override { return stated; }

  Compilation load(const program::Program &program,
                   const CompileOptions &options) override {
    if (habits.loadFailure && features(program).contains("max"))
      return {Failure{*habits.loadFailure, {"own"}, "no max"}};
    CompileOptions own;
    if (habits.hasPasses)
      own.skip = options.skip;
    if (habits.isRightUnoptimized && !options.optimizePtx)
      own.skip = {maxBug.pass};
    Compilation made = backEnd.compile(program, own);
    loaded = made.artifact;
    if (!habits.hasPasses)
      return {};
    return {.optionalPasses = made.optionalPasses};
  }

  Execution launch(const std::vector<program::Memory> &inputs) override {
    ++launches;
    if (habits.launchFailure)
      return {Failure{*habits.launchFailure, {"run"}}};
    return gpu.run(loaded, inputs);
  }

private:
  Habits habits;
  BuggyTarget backEnd;
  TargetInfo stated;
  program::Artifact loaded;
  Device gpu{Device::Kind::Emulator};
};

class OwnRun : public testing::Test {
protected:
  MockGpu gpu;
  OwnRunner *target = nullptr;
  std::optional<Rig> rig;

  reports::Finding diagnoseMax(Habits habits,
                               std::vector<Bug> standInBugs = {}) {
    auto owned =
        std::make_unique<OwnRunner>(std::move(habits), std::move(standInBugs));
    target = owned.get();
    rig = rigOf(std::move(owned), Device::Kind::Gpu);
    program::Program program = kernelOf("w = add x, x\nz = max w, y");
    return diagnose(*rig, {program, rig->run(program)}, program, {})
        .value()
        .record();
  }
};

TEST_F(OwnRun,
       AWrongResultThatItsStandInLacksIsReducedOnTheGpuAndBlamedOnTheBackEnd) {
  reports::Finding finding = diagnoseMax({.bugs = {maxBug}});
  EXPECT_EQ(finding.verdict, Verdict::Mismatch);
  EXPECT_EQ(finding.blame, "back-end");
  EXPECT_TRUE(finding.gpuOnly);
  EXPECT_TRUE(finding.minimized);
  EXPECT_THAT(finding.trigger, testing::Contains(testing::HasSubstr("max")));
}

TEST_F(OwnRun, OneThatIsRightWithoutOptimisationIsBlamedOnPtxas) {
  EXPECT_EQ(diagnoseMax({.bugs = {maxBug}, .isRightUnoptimized = true}).blame,
            "ptxas");
}

TEST_F(OwnRun, OneThatIsRightWithoutOneOfItsOwnPassesIsBlamedOnThat) {
  for (bool hasStandIn : {false, true}) {
    reports::Finding finding = diagnoseMax({.bugs = {maxBug, negBug},
                                            .hasStandIn = hasStandIn,
                                            .hasPasses = true});
    EXPECT_EQ(finding.blame, "buggy/fold-max");
    EXPECT_EQ(finding.cure, "fold-max");
    EXPECT_TRUE(finding.gpuOnly);
  }
}

TEST_F(OwnRun, OneThatItsStandInSharesIsBlamedOnAPassAndShownToTheGpu) {
  reports::Finding finding = diagnoseMax({.bugs = {maxBug}}, {maxBug});
  EXPECT_EQ(finding.blame, "buggy/fold-max");
  EXPECT_FALSE(finding.gpuOnly);
  EXPECT_THAT(finding.evidence,
              testing::Contains("The GPU gives a wrong result too."));
}

TEST_F(OwnRun, AFailureToLoadIsReducedThoughItsStandInCompiles) {
  reports::Finding finding = diagnoseMax({.loadFailure = Verdict::Crash});
  EXPECT_EQ(finding.signature, "crash in own: no max");
  EXPECT_TRUE(finding.minimized);
}

TEST_F(OwnRun, AFaultIsNeverRepeated) {
  EXPECT_EQ(diagnoseMax({.launchFailure = Verdict::Fault}).verdict,
            Verdict::Fault);
  EXPECT_EQ(target->launches, 1);
}

} // namespace
} // namespace tilefuzz::harness
