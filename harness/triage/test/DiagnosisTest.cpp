// One failure's way to a finding, and how its repeats are known.

#include "harness/triage/Diagnosis.h"
#include "harness/triage/Dossier.h"
#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"
#include "reports/Markdown.h"

#include <gmock/gmock.h>

#include <cmath>

namespace tilefuzz::harness {
namespace {

using program::OpKind;
using program::Program;

Diagnosis diagnosisOf(Rig &rig, const Program &program,
                      const MinimizeOptions &options = {}) {
  FailingCase failing = failingOn(rig, program);
  while (failing.trial.passed())
    failing = failingOn(rig, program);
  return diagnose(rig, failing, program, options).value();
}

const Program longMax = kernelOf("s = add x, y\nm = max s, x\nz = mul m, y");

TEST(Diagnosis, GivesTheMinimalProgramItsBlameAndItsNeeds) {
  Rig rig = buggyRig({maxBug});
  reports::Finding finding = diagnosisOf(rig, longMax).record();
  EXPECT_LE(finding.ops, 4);
  EXPECT_EQ(finding.signature, "mismatch in buggy/fold-max with max");
  EXPECT_THAT(finding.needs, testing::Contains("with add for max"));
  EXPECT_THAT(finding.workarounds, testing::IsEmpty());
  EXPECT_FALSE(finding.isFlaky());
}

TEST(Diagnosis, DoesNotSlipToABugThatTheOriginalHides) {
  // The square hides the lost sign, until the minimizer stores `n` itself.
  Program program = kernelOf("n = neg x\nq = mul n, n\nz = max q, y");
  Rig rig = buggyRig({maxBug, negBug});
  Diagnosis diagnosis = diagnosisOf(rig, program);
  EXPECT_EQ(diagnosis.blame.str(), "buggy/fold-max");
  EXPECT_FALSE(features(diagnosis.reduction.smallest.program).contains("neg"));
}

TEST(Diagnosis, AFlakyFailureIsReducedAndGetsItsRate) {
  Rig rig = buggyRig({{"fold-max", OpKind::Max, OpKind::Min, /*period=*/2}});
  reports::Finding finding = diagnosisOf(rig, longMax).record();
  EXPECT_LE(finding.ops, 4);
  EXPECT_EQ(finding.reruns, 10);
  EXPECT_EQ(finding.failedReruns, 5);
  EXPECT_EQ(finding.cure, "fold-max");
}

/// Says that it overran, if the time that doubles with each `neg` is too long.
struct DoublingTarget : BuggyTarget {
  static constexpr int stepsPerDeadline = 200;
  double deadlines = 0;

  DoublingTarget() : BuggyTarget({}) {}

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    double share = options.timeout > 0 ? options.timeout / info().timeout : 1;
    deadlines += share;
    int steps = 0;
    walk(program.body,
         [&](const program::Op &op) { steps += op.kind == OpKind::Neg; });
    if (std::exp2(steps - stepsPerDeadline) < share)
      return {};
    return {Failure{program::Verdict::Timeout, {"buggy", "walk"}, "too long"}};
  }
};

TEST(Diagnosis, ACompileTimeThatDoublesIsGivenUpAndNotResumed) {
  std::string ladder = "n0 = neg x\n";
  for (int step = 1; step < DoublingTarget::stepsPerDeadline; ++step)
    ladder += fmt::format("n{} = neg n{}\n", step, step - 1);
  Program program = kernelOf(ladder + "z = max n199, y");
  auto owned = std::make_unique<DoublingTarget>();
  const double &deadlines = owned->deadlines;
  Rig rig = rigOf(std::move(owned));
  reports::Finding finding = diagnosisOf(rig, program).record();
  EXPECT_EQ(finding.blame, "buggy/walk");
  EXPECT_FALSE(finding.waiting);
  EXPECT_LT(deadlines, 20);
}

TEST(Diagnosis, ALuckyPassIsNoWorkaround) {
  Rig rig = buggyRig({{"fold-max", OpKind::Max, OpKind::Min, /*period=*/3}});
  reports::Finding finding = diagnosisOf(rig, longMax).record();
  EXPECT_TRUE(finding.isFlaky());
  EXPECT_THAT(finding.workarounds, testing::IsEmpty());
}

TEST(Diagnosis, WhenStoppedItLeavesAProgramThatFails) {
  Rig rig = buggyRig({maxBug});
  int steps = 0;
  Diagnosis diagnosis =
      diagnosisOf(rig, longMax,
                  {.shouldStop = [&] { return steps > 0; },
                   .onProgress = [&](const Program &, auto, int) { ++steps; }});
  const FailingCase &best = diagnosis.reduction.smallest;
  EXPECT_TRUE(diagnosis.record().waiting);
  EXPECT_EQ(diagnosis.record().blame, "not determined");
  EXPECT_THAT(reports::bugReport(diagnosis.record(), rig.setup(), {}),
              testing::HasSubstr("Blame was not determined"));
  EXPECT_NE(print(best.program), print(longMax));
  EXPECT_EQ(rig.run(best.program).message, best.trial.message);
}

TEST(Diagnosis, AFindingThatAwaitsTriageHasNoBlameYet) {
  Rig rig = buggyRig({maxBug});
  EXPECT_EQ(Dossier::waiting(rig, failingOn(rig, longMax), "", "")
                .stored.finding.blame,
            "not determined");
}

/// On eight warps, its bugs strike only in a program that also has a `mul`.
class RightOnEightWarps : public BuggyTarget {
public:
  using BuggyTarget::BuggyTarget;

  Compilation compile(const program::Program &program,
                      const CompileOptions &options) override {
    return program.launch.warps != 8 || features(program).contains("mul")
               ? BuggyTarget::compile(program, options)
               : sound.compile(program, options);
  }

private:
  BuggyTarget sound{{}};
};

TEST(Diagnosis, AWorkaroundMustCureTheOriginalToo) {
  Rig rig = rigOf(std::make_unique<RightOnEightWarps>(std::vector{maxBug}));
  reports::Finding finding = diagnosisOf(rig, longMax).record();
  EXPECT_THAT(finding.needs, testing::Contains("with 8 warps"));
  EXPECT_THAT(finding.workarounds, testing::IsEmpty());
  EXPECT_THAT(diagnosisOf(rig, kernelOf("s = add x, y\nz = max s, x"))
                  .needs.workarounds,
              testing::ElementsAre("with 8 warps"));
}

/// Its bugs strike only in a case that skips `cse`.
class HiddenByCse : public BuggyTarget {
public:
  using BuggyTarget::BuggyTarget;

  Compilation compile(const program::Program &program,
                      const CompileOptions &options) override {
    return program.skippedPasses.contains("cse")
               ? BuggyTarget::compile(program, options)
               : sound.compile(program, options);
  }

private:
  BuggyTarget sound{{}};
};

Diagnosis diagnoseSkipping(Rig rig, const program::PassSet &passes) {
  program::Program program = kernelOf("z = max x, y");
  program.skippedPasses = passes;
  return diagnose(rig, failingOn(rig, program), program, {}).value();
}

TEST(Diagnosis, SkippedPassesThatDoNotMatterArePutBack) {
  Diagnosis found = diagnoseSkipping(buggyRig({maxBug}), {"cse", "optimize"});
  EXPECT_THAT(found.original.skippedPasses, testing::IsEmpty());
  EXPECT_THAT(found.record().skip, testing::IsEmpty());
}

TEST(Diagnosis, APassThatHidesABugStaysOffAndIsNotBlamed) {
  Diagnosis found = diagnoseSkipping(
      rigOf(std::make_unique<HiddenByCse>(std::vector{maxBug})),
      {"canonicalize", "cse", "optimize"});
  EXPECT_THAT(found.record().skip, testing::ElementsAre("cse"));
  EXPECT_EQ(found.blame.str(), "buggy/fold-max");
  EXPECT_THAT(found.blame.cures, testing::ElementsAre("fold-max"));
}

} // namespace
} // namespace tilefuzz::harness
