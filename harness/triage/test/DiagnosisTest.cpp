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

/// Does not spend the time that it says. `cost` gives that, in deadlines.
struct TimedTarget : BuggyTarget {
  std::function<double(int negations)> cost;
  /// The deadlines that a compile takes before it gets to the pass.
  double lead = 0;
  double deadlines = 0;
  /// Gets the negations of each program that compiles in time.
  std::function<void(int)> onSuccess = [](int) {};

  TimedTarget() : BuggyTarget({}) {}

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    double share = options.timeout > 0 ? options.timeout / info().timeout : 1;
    double needed = lead + cost(negationsIn(program));
    deadlines += std::min(needed, share);
    if (needed >= share)
      return {Failure{program::Verdict::Timeout,
                      {"buggy", share < lead ? "parse" : "walk"},
                      "too long"}};
    onSuccess(negationsIn(program));
    Compilation compiled = BuggyTarget::compile(program, options);
    compiled.compileSeconds = needed * info().timeout;
    return compiled;
  }

  static int negationsIn(const Program &program) {
    int count = 0;
    walk(program.body,
         [&](const program::Op &op) { count += op.kind == OpKind::Neg; });
    return count;
  }
};

struct LongCompile : testing::Test {
  TimedTarget *target = new TimedTarget;
  Rig rig = rigOf(std::unique_ptr<Target>(target));

  static Program ladder(int steps) {
    std::string ops = "n0 = neg x\n";
    for (int step = 1; step < steps; ++step)
      ops += fmt::format("n{} = neg n{}\n", step, step - 1);
    return kernelOf(fmt::format("{}z = max n{}, y", ops, steps - 1));
  }

  /// From 3 negations it is slow, and from 6 it hangs.
  void beSlowBeforeItHangs() {
    target->cost = [](int count) {
      return count < 3 ? 0 : count < 6 ? 0.03 : 2;
    };
  }
};

TEST_F(LongCompile, ATimeThatDoublesIsGivenUpAndNotResumed) {
  target->cost = [](int count) { return std::exp2(count - 200); };
  reports::Finding finding = diagnosisOf(rig, ladder(200)).record();
  EXPECT_EQ(finding.blame, "buggy/walk");
  EXPECT_FALSE(finding.waiting);
  EXPECT_LT(target->deadlines, 20);
}

TEST_F(LongCompile, TheTestsOfAHangTakeLittleBesideItsConfirmation) {
  target->cost = [](int count) { return count < 3 ? 0 : 2; };
  FailingCase failing = failingOn(rig, ladder(12));
  target->deadlines = 0;
  EXPECT_TRUE(reduce(rig, Symptom::of(failing.trial), failing, {}).finished);
  EXPECT_LT(target->deadlines, 1.5);
}

TEST_F(LongCompile, AHangThatComesLateIsReducedToo) {
  target->cost = [](int count) { return count < 3 ? 0 : 2; };
  target->lead = 0.08;
  Reduction reduction = diagnosisOf(rig, ladder(12)).reduction;
  EXPECT_EQ(TimedTarget::negationsIn(reduction.smallest.program), 3);
}

TEST_F(LongCompile, AHangIsReducedAlthoughTheFirstTrySlips) {
  beSlowBeforeItHangs();
  Reduction reduction = diagnosisOf(rig, ladder(12)).reduction;
  EXPECT_TRUE(reduction.finished);
  EXPECT_EQ(TimedTarget::negationsIn(reduction.smallest.program), 6);
}

TEST_F(LongCompile, AProgramThatIsMerelySlowIsNotKeptWhenTheNextTryIsStopped) {
  bool hasCompiledSlowly = false;
  target->cost = [](int count) { return count < 3 ? 0 : count < 6 ? 0.9 : 2; };
  target->onSuccess = [&](int count) { hasCompiledSlowly |= count >= 3; };
  FailingCase failing = failingOn(rig, ladder(12));
  Reduction reduction =
      reduce(rig, Symptom::of(failing.trial), failing,
             {.shouldStop = [&] { return hasCompiledSlowly; }}, {.slips = 3});
  ASSERT_TRUE(reduction.wasStopped);
  EXPECT_GE(TimedTarget::negationsIn(reduction.smallest.program), 6);
}

TEST_F(LongCompile, AReductionThatIsStoppedAfterASlipResumesBeyondIt) {
  beSlowBeforeItHangs();
  FailingCase failing = failingOn(rig, ladder(12));
  bool hasSlipped = false;
  MinimizeOptions untilItSlips{.shouldStop = [&] { return hasSlipped; },
                               .onProgress =
                                   [&](const Program &best, auto, int) {
                                     hasSlipped |=
                                         TimedTarget::negationsIn(best) < 6;
                                   }};
  Reduction first = diagnosisOf(rig, failing.program, untilItSlips).reduction;
  ASSERT_TRUE(first.wasStopped);
  hasSlipped = false;
  EXPECT_TRUE(
      diagnose(rig, failing, first.smallest.program, untilItSlips, first.search)
          .value()
          .reduction.finished);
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
