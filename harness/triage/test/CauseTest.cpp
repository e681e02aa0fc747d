// Which failures are taken for one, and when an old finding is still there.

#include "harness/triage/Cause.h"

#include "harness/triage/Dossier.h"
#include "harness/triage/Recognition.h"
#include "harness/triage/Retry.h"
#include "harness/triage/test/Cases.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::OpKind;

Exemplar exemplarOf(Rig &rig, const program::Program &program) {
  return Dossier::of(
             rig, diagnose(rig, failingOn(rig, program), program, {}).value(),
             "")
      .exemplar();
}

const program::Program maxKernel = kernelOf("s = add x, y\nz = max s, y");

TEST(Recognition, ARepeatCostsOneCompileAndAnotherCauseIsNotTakenForIt) {
  auto target = std::make_unique<BuggyTarget>(std::vector{maxBug, negBug});
  std::shared_ptr<std::atomic<int>> compiles = target->compiles;
  Rig rig = rigOf(std::move(target));
  auto known = std::make_shared<const Exemplar>(exemplarOf(rig, maxKernel));

  FailingCase repeat =
      failingOn(rig, kernelOf("d = sub x, y\nz = max d, y", "i16"));
  int before = *compiles;
  EXPECT_EQ(recognize(rig, repeat, known), known.get());
  EXPECT_EQ(*compiles - before, 1);

  // It has the trigger, but the `max` does no harm.
  FailingCase other = failingOn(rig, kernelOf("m = max x, x\nz = neg m"));
  EXPECT_EQ(recognize(rig, other, known), nullptr);
}

TEST(Cause, TwoInOnePassStayApart) {
  Rig rig = buggyRig({{"combine", OpKind::Max, OpKind::Min},
                      {"combine", OpKind::Neg, OpKind::Abs}});
  Exemplar first = exemplarOf(rig, maxKernel);
  EXPECT_TRUE(
      haveSameCause(first, exemplarOf(rig, kernelOf("z = max y, x", "i8"))));
  EXPECT_FALSE(haveSameCause(first, exemplarOf(rig, kernelOf("z = neg x"))));
}

TEST(Cause, OneThatNeedsOnlyAConstantHidesNoOtherInTheFrontEnd) {
  Rig rig = buggyRig({{.pass = "frontend",
                       .from = OpKind::Mul,
                       .to = OpKind::Add,
                       .literals = {std::bit_cast<uint32_t>(-0.0F)}},
                      {"frontend", OpKind::Sub, OpKind::Add}});
  auto known = std::make_shared<const Exemplar>(
      exemplarOf(rig, kernelOf("c = const -0 : f32[8]\nz = mul x, c")));
  EXPECT_THAT(known->stored.finding.trigger,
              testing::Contains("const.negative-zero"));
  program::Program other = kernelOf("z = sub x, y");
  EXPECT_EQ(recognize(rig, failingOn(rig, other), known), nullptr);
  EXPECT_FALSE(haveSameCause(*known, exemplarOf(rig, other)));

  program::Program repeat =
      kernelOf("c = const -0 : f32[8]\ns = add x, y\nz = mul s, c");
  EXPECT_EQ(recognize(rig, failingOn(rig, repeat), known), known.get());
}

TEST(Cause, OneOpInTwoPassesIsTwo) {
  Rig one = buggyRig({maxBug});
  Rig other = buggyRig({{"combine", OpKind::Max, OpKind::Min}});
  EXPECT_FALSE(
      haveSameCause(exemplarOf(one, maxKernel), exemplarOf(other, maxKernel)));
}

/// As triage would record it, with the first of `cures` as the guilty one.
Exemplar recorded(const std::string &body, program::Verdict verdict,
                  const std::vector<std::string> &cures,
                  program::FailureKind kind = {}) {
  Exemplar exemplar{.repro = program::parse("tile 2\nbuffer out : i32[1]\n"
                                            "buffer in : i1[1] = 1\n"
                                            "x = const 1 : i32\n"
                                            "on = load in\n" +
                                            body + "\n")};
  reports::Finding &finding = exemplar.stored.finding;
  finding.verdict = verdict;
  finding.kind = kind;
  finding.ran = finding.minimized = true;
  finding.cures = cures;
  finding.cure = cures.empty() ? "" : cures.front();
  finding.depths.emplace();
  return exemplar;
}

TEST(Cause, AMissingBarrierBelongsToItsConstruct) {
  auto race = [](const char *body, const std::vector<std::string> &cures) {
    return recorded(body, program::Verdict::Race, cures);
  };
  const char *branch = "if on {\nstore out, x\n}";
  Exemplar known = race(branch, {"reuse-shared"});
  EXPECT_TRUE(haveSameCause(known, race(branch, {"rematerialize"})));
  EXPECT_FALSE(haveSameCause(known, race("store out, x", {"reuse-shared"})));
}

TEST(Cause, OneKindOfSharedLayoutHidesNoBugInAnother) {
  auto through = [](const char *layout) {
    Exemplar found =
        recorded(fmt::format("r = range via(\"{}\") : i32[32]", layout),
                 program::Verdict::Mismatch, {});
    found.stored.finding.trigger = {"advice.via"};
    return found;
  };
  Exemplar known = through("padded([[8, 1]], [])");
  EXPECT_TRUE(haveSameCause(known, through("padded([[16, 4]], [])")));
  Exemplar other = through("swizzled(1, 1, 1, [0])");
  EXPECT_FALSE(haveSameCause(known, other));
  EXPECT_FALSE(Cause(known).isPossibleIn(Traits::of(other.repro)));
}

TEST(Cause, AnOptionMayOnlyShapeTheLayoutThatABugBetweenWarpsNeeds) {
  auto wrong = [](const char *body, const std::vector<std::string> &needs) {
    Exemplar exemplar = recorded(body, program::Verdict::Mismatch, {"shuffle"});
    exemplar.stored.finding.needIds = needs;
    return exemplar;
  };
  const char *plain = "store out, x";
  const char *masked = "y = load out mask(on) other(x)\nstore out, y";
  EXPECT_TRUE(
      haveSameCause(wrong(plain, {"warps=1"}), wrong(masked, {"warps=1"})));
  EXPECT_FALSE(haveSameCause(wrong(plain, {}), wrong(masked, {})));
}

TEST(Cause, OneDepthAloneSetsApartOnlyAPipelinersBug) {
  auto areOne = [](const char *cure, program::Verdict verdict) {
    Exemplar most = recorded("store out, x", verdict, {cure});
    Exemplar one = most;
    most.stored.finding.depths = {2, 3, 4};
    one.stored.finding.depths = std::vector<int64_t>{2};
    return haveSameCause(most, one);
  };
  EXPECT_FALSE(areOne("pipeline", program::Verdict::Race));
  EXPECT_TRUE(areOne("pipeline", program::Verdict::Fault));
  EXPECT_TRUE(areOne("reuse-shared", program::Verdict::Race));
}

TEST(Cause, TwoParticularCuresSayMoreThanTheOps) {
  auto areOne = [](const std::vector<std::string> &cures) {
    return haveSameCause(
        recorded("store out, x", program::Verdict::Mismatch, cures),
        recorded("y = neg x\nstore out, y", program::Verdict::Mismatch, cures));
  };
  EXPECT_TRUE(areOne({"stage-operands", "use-tensor-cores"}));
  EXPECT_FALSE(areOne({"stage-operands", "coalesce"}));
}

TEST(Cause, AStoresGuardCountsOnlyIfItWritesInTheWrongPlace) {
  auto wrong = [](const char *body, program::FailureKind kind = {}) {
    return recorded(body, program::Verdict::Mismatch, {"vectorize"}, kind);
  };
  Exemplar plain = wrong("store out, x");
  const char *guarded = "store out, x mask(on)";
  EXPECT_TRUE(haveSameCause(plain, wrong(guarded)));
  EXPECT_FALSE(
      haveSameCause(plain, wrong(guarded, program::FailureKind::StrayWrite)));
}

TEST(Retry, AReproThatFailsByAnotherBugDoesNotKeepItsFindingAlive) {
  Rig before = buggyRig({maxBug});
  Exemplar finding = exemplarOf(before, maxKernel);
  EXPECT_TRUE(retryFinding(before, finding).stillFails);

  Rig after = buggyRig({{"combine", OpKind::Max, OpKind::Sub}});
  Retry retry = retryFinding(after, finding);
  EXPECT_EQ(retry.trial.verdict, program::Verdict::Mismatch);
  EXPECT_FALSE(retry.stillFails);
}

TEST(Retry, AnApproximatedValueMayDifferInItsLastBitOnAnotherDevice) {
  Rig rig = buggyRig({{"fold-exp", OpKind::Exp, OpKind::Exp2}});
  const Exemplar found = exemplarOf(rig, kernelOf("z = exp x"));
  auto [head, tail] =
      llvm::StringRef(found.stored.finding.message).split(" is ");
  auto [value, bounds] = tail.split(',');
  auto failsAsIfItWere = [&](float factor, const char *device) {
    Exemplar stored = found;
    stored.stored.setup.device = device;
    stored.stored.finding.message =
        fmt::format("{} is {},{}", head.str(), std::stof(value.str()) * factor,
                    bounds.str());
    Retry retry = retryFinding(rig, stored);
    if (retry.stillFails) {
      Exemplar imported = Dossier::of(rig, stored, retry.trial).exemplar();
      EXPECT_TRUE(retryFinding(rig, imported).stillFails);
    }
    return retry.stillFails;
  };
  EXPECT_TRUE(failsAsIfItWere(1 + 0x1p-23F, "gpu"));
  EXPECT_FALSE(failsAsIfItWere(1.001F, "gpu"));
  EXPECT_FALSE(failsAsIfItWere(1 + 0x1p-23F, "emulator"));
}

TEST(Retry, TheSameWrongValueFollowsItsPassToANewName) {
  Rig before = buggyRig({maxBug});
  Exemplar finding = exemplarOf(before, maxKernel);
  Rig after = buggyRig({{"renamed", OpKind::Max, OpKind::Min}});
  EXPECT_TRUE(retryFinding(after, finding).stillFails);
  EXPECT_EQ(finding.stored.finding.cure, "renamed");
}

} // namespace
} // namespace tilefuzz::harness
