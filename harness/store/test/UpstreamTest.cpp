// Which findings are labelled as catalogued causes.

#include "harness/store/Upstream.h"

#include "harness/triage/Dossier.h"
#include "harness/triage/test/Cases.h"
#include "harness/workers/Files.h"
#include "program/Text.h"
#include "reports/StoredJson.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using program::OpKind;

/// Each cause has one case, with those ops.
struct Upstream : testing::Test {
  ScratchDirectory folder;
  /// That of the finding's program.
  const char *dtype = "i16";

  /// That of each cause.
  const char *blame = "";

  UpstreamCauses catalogueOf(const std::map<std::string, std::string> &causes,
                             const char *verdict = "mismatch") {
    llvm::json::Array listed;
    for (const auto &[name, itsOps] : causes) {
      writeFile(folder.path() / (name + ".tile"), print(kernelOf(itsOps)));
      listed.push_back(llvm::json::Object{{"name", name},
                                          {"description", "It is wrong."},
                                          {"compiler", "buggy"},
                                          {"targets", {"buggy"}},
                                          {"cases", {name + ".tile"}},
                                          {"blame", blame},
                                          {"verdict", verdict}});
    }
    writeFile(folder.path() / "causes.json",
              reports::StoredFormat{"tilefuzz-causes", 1}.render(
                  llvm::json::Object{{"causes", std::move(listed)}}));
    return UpstreamCauses(folder.path(), {.name = "buggy"});
  }

  std::string labelOf(Rig &rig, std::string_view ops,
                      const std::map<std::string, std::string> &causes,
                      const char *verdict = "mismatch") {
    FailingCase failing = failingOn(rig, kernelOf(ops, dtype));
    Exemplar found =
        Dossier::of(rig, diagnose(rig, failing, failing.program, {}).value(),
                    "")
            .exemplar();
    return catalogueOf(causes, verdict)
        .identify(rig, found)
        .value_or(reports::Upstream{"none"})
        .name;
  }
};

const std::string maxOps = "z = max x, y";
const std::string negOps = "z = neg x";

TEST_F(Upstream, AFindingGetsTheCauseWhoseCaseFailsAsItDoes) {
  Rig rig = buggyRig({maxBug, negBug});
  std::map<std::string, std::string> causes = {{"max", maxOps},
                                               {"neg", negOps}};
  EXPECT_EQ(labelOf(rig, "d = sub x, y\nz = max d, y", causes), "max");
  EXPECT_EQ(labelOf(rig, "d = add x, y\nz = neg d", causes), "neg");
}

TEST_F(Upstream, AnotherBugOfTheSamePassIsNotLabelled) {
  Rig rig = buggyRig({{"combine", OpKind::Max, OpKind::Min},
                      {"combine", OpKind::Neg, OpKind::Abs}});
  EXPECT_EQ(labelOf(rig, negOps, {{"max", maxOps}}), "none");
}

TEST_F(Upstream, ACaseThatPassesOnThisBuildLabelsNothing) {
  Rig rig = buggyRig({maxBug});
  EXPECT_EQ(labelOf(rig, maxOps, {{"max", "z = max x, x"}}), "none");
}

TEST_F(Upstream, AWrongResultIsNotTakenForAFault) {
  Rig rig = buggyRig({maxBug});
  EXPECT_EQ(labelOf(rig, maxOps, {{"max", maxOps}}, "fault"), "none");
}

TEST_F(Upstream, AFaultGetsTheCauseOfAWrongResultIfItsPassCuresBoth) {
  Rig rig = buggyRig({{"fold-min", OpKind::Min, OpKind::Max}});
  const char *clamped = "far = const 1000 : i32[8]\nnear = min far, lanes\n"
                        "at = addptr a_all, near\nz = load at";
  ASSERT_EQ(rig.run(kernelOf(clamped)).verdict, program::Verdict::Fault);
  EXPECT_EQ(labelOf(rig, clamped, {{"min", "z = min x, y"}}), "none");
  blame = "fold-min";
  EXPECT_EQ(labelOf(rig, clamped, {{"min", "z = min x, y"}}), "min");
}

TEST_F(Upstream, ACauseIsNotPresentIfAnotherPassMakesItsCaseFail) {
  Rig rig = buggyRig({maxBug, negBug});
  blame = "fold-max";
  EXPECT_EQ(catalogueOf({{"max", maxOps}, {"neg", negOps}}).presentOn(rig),
            std::set<std::string>{"max"});
}

TEST_F(Upstream, AFindingThatFitsTwoCausesGetsNeither) {
  Rig rig = buggyRig({maxBug});
  EXPECT_EQ(labelOf(rig, maxOps, {{"one", maxOps}, {"other", "z = max y, x"}}),
            "none");
}

TEST_F(Upstream, ACaseWithASubnormalLabelsOnlyAFindingWithOne) {
  Bug bug = negBug;
  for (float value : {1e-40F, 3e-41F, 3.25F})
    bug.literals.push_back(std::bit_cast<uint32_t>(value));
  Rig rig = buggyRig({bug});
  dtype = "f32";
  auto negationOf = [](std::string_view value) {
    return fmt::format("c = const {} : f32[8]\nz = neg c", value);
  };
  std::map<std::string, std::string> causes = {{"tiny", negationOf("1e-40")}};
  EXPECT_EQ(labelOf(rig, negationOf("3e-41"), causes), "tiny");
  EXPECT_EQ(labelOf(rig, negationOf("3.25"), causes), "none");
}

TEST_F(Upstream, EveryShippedCauseCanBeRead) {
  for (const char *target :
       {"triton", "triton-ir", "gluon", "pallas", "cutile"})
    EXPECT_NO_THROW(
        UpstreamCauses(UpstreamCauses::shipped(), {.name = target}));
}

TEST_F(Upstream, AFixIsExpectedOfItsOwnCompilerFromItsReleaseOn) {
  auto isExpected = [](std::string name, std::string release) {
    return shouldBeFixed(
        {.compiler = "triton", .fixedIn = "3.9.0"},
        {.name = std::move(name), .release = std::move(release)});
  };
  EXPECT_TRUE(isExpected("triton", "3.9.0"));
  EXPECT_TRUE(isExpected("triton-ir", "3.10.0+git1a2b3c"));
  EXPECT_FALSE(isExpected("triton", "3.9.0+git1a2b3c"));
  EXPECT_FALSE(isExpected("triton", "3.8.1"));
  EXPECT_FALSE(isExpected("pallas", "4.0.0"));
  EXPECT_FALSE(shouldBeFixed({.compiler = "triton"},
                             {.name = "triton", .release = "3.9.0"}));
}

} // namespace
} // namespace tilefuzz::harness
