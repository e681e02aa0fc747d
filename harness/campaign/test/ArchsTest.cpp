// Campaigns that spread over several architectures.

#include "harness/campaign/Campaign.h"

#include "harness/run/test/ScriptedAdapter.h"
#include "harness/store/History.h"
#include "harness/store/Intake.h"
#include "harness/store/Merge.h"
#include "harness/targets/Registry.h"
#include "harness/triage/test/BuggyTarget.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using State = reports::Finding::State;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ArchsTest : public testing::Test {
protected:
  ScratchDirectory out;
  std::vector<Arch> archs = {80, 90};
  CampaignOptions options = {
      .programs = {.seed = 1, .generator = {.without = {"dot.large"}}},
      .count = 4,
      .varyOneIn = 0,
      .out = out.path()};

  reports::Campaign fuzz(const std::string &onCompile,
                         const std::string &fields = "") {
    std::vector<Rig> rigs;
    rigs.reserve(archs.size());
    for (Arch arch : archs)
      rigs.push_back(
          openRig({{scriptedAdapter(onCompile, fields), arch}, "none"}));
    return runCampaign(std::move(rigs), options);
  }

  /// Both take a sum for a difference, but sm_90 only in the given dtype.
  reports::Campaign runSums(const std::string &onSm90) {
    struct Picky : BuggyTarget {
      std::string dtype;
      explicit Picky(std::string dtype)
          : BuggyTarget({{"fold", program::OpKind::Add, program::OpKind::Sub}}),
            dtype(std::move(dtype)) {}
      std::unique_ptr<Target> clone() const override {
        return std::make_unique<Picky>(dtype);
      }
      Compilation compile(const program::Program &program,
                          const CompileOptions &given) override {
        CompileOptions own = given;
        if (!llvm::StringRef(print(program)).contains(dtype))
          own.skip.insert("fold");
        return BuggyTarget::compile(program, own);
      }
    };
    std::vector<Rig> rigs;
    rigs.reserve(archs.size());
    for (Arch arch : archs)
      rigs.emplace_back(RigChoice{.target = {.arch = arch}},
                        std::make_unique<Picky>(arch == 90 ? onSm90 : ""),
                        std::make_shared<Device>(Device::Kind::Emulator));
    return runCampaign(std::move(rigs), options);
  }

  void addSum(const std::string &dtype) {
    options.count = 0;
    options.cases.push_back(program::parse("tile 1\nbuffer x : " + dtype +
                                           "[1] = 3\nbuffer out : " + dtype +
                                           "[1]\nv = load x\ns = add v, v\n"
                                           "store out, s\n"));
  }
};

TEST_F(ArchsTest, AnErrorThatTheyShareIsOneFindingAndKnownOnEither) {
  reports::Campaign first = fuzz("refuse assert shared");
  ASSERT_EQ(first.findings.size(), 1U);
  EXPECT_EQ(first.findings[0].hits, 4);
  EXPECT_THAT(first.findings[0].otherArchs, ElementsAre("sm_90"));
  archs = {90};
  reports::Campaign second = fuzz("refuse assert shared");
  ASSERT_EQ(second.findings.size(), 1U);
  EXPECT_EQ(second.findings[0].state, State::Known);
}

TEST_F(ArchsTest, AFixForOneOfThemIsNotClean) {
  fuzz("refuse assert shared");
  options.count = 0;
  reports::Campaign after =
      fuzz("case $hello in *sm_90*) refuse assert shared;; *) accept;; esac");
  ASSERT_EQ(after.findings.size(), 1U);
  EXPECT_EQ(after.findings[0].state, State::New);
}

TEST_F(ArchsTest, TheProgramThatHitItOnAnotherIsWhatAFixMustPassThere) {
  options.triageShare = 0;
  auto withBuffer = [](const std::string &name) {
    return program::parse("tile 1\nbuffer " + name +
                          " : i32[1]\nv = const 1 : i32\nstore " + name +
                          ", v\n");
  };
  options.count = 0;
  options.cases = {withBuffer("hopper"), withBuffer("ampere")};
  std::string onHopper =
      "*sm_90*hopper*) refuse assert shared;; *) accept;; esac";
  fuzz("case $hello$request in *sm_80*ampere*|" + onHopper);
  options.cases.clear();
  reports::Campaign after = fuzz("case $hello$request in " + onHopper);
  ASSERT_EQ(after.findings.size(), 1U);
  EXPECT_EQ(after.findings[0].state, State::New);
}

TEST_F(ArchsTest, AKnownErrorIsAvoidedOnAllThatHitIt) {
  std::string onSums =
      R"(case $request in *" = add "*) refuse assert sums;; *) accept;; esac)";
  addSum("i32");
  fuzz(onSums);
  options.cases.clear();
  options.count = 6;
  for (Arch first : {80, 90}) {
    archs = {first};
    options.programs.seed += 1;
    EXPECT_GT(fuzz(onSums).steeredAway, 0) << first.name();
  }
}

TEST_F(ArchsTest, AHangThatIsFixedOnOneIsNotExpectedThere) {
  auto hangsOn = [](const std::string &pattern) {
    return "case $hello in " + pattern +
           ") while :; do :; done;; *) accept;; esac";
  };
  const std::string deadline = R"("timeout": 0.3)";
  addSum("i32");
  options.triageShare = 0;
  reports::Campaign first = fuzz(hangsOn("*"), deadline);
  ASSERT_THAT(first.findings.at(0).otherArchs, ElementsAre("sm_90"));

  auto open = [&](Arch arch) {
    return openRig(
        {{scriptedAdapter(hangsOn("*sm_80*"), deadline), arch}, "none"});
  };
  Rig alive = open(80);
  Rig fixed = open(90);
  Intake::Options shared{.earlier = {.out = out.path(), .archs = archs}};
  Intake one(shared, alive);
  shared.sibling = &one;
  Intake other(shared, fixed);
  one.retryEarlier(alive);
  EXPECT_EQ(one.hangsThatFit(options.cases[0]).size(), 1U);
  EXPECT_THAT(other.hangsThatFit(options.cases[0]), IsEmpty());
}

TEST_F(ArchsTest, AWrongResultIsSharedIfItsReproducerFailsOnBoth) {
  addSum("i32");
  reports::Campaign campaign = runSums("");
  ASSERT_EQ(campaign.findings.size(), 1U);
  EXPECT_EQ(campaign.findings[0].otherArchs.size(), 1U);
}

TEST_F(ArchsTest, AWrongResultIsNotSharedWhereItsReproducerPasses) {
  addSum("i32");
  ASSERT_EQ(runSums("i64").findings.size(), 1U);
  addSum("i64");
  reports::Campaign campaign = runSums("i64");
  ASSERT_EQ(campaign.findings.size(), 2U);
  EXPECT_THAT(campaign.findings[0].otherArchs, IsEmpty());
  EXPECT_THAT(campaign.findings[1].otherArchs, IsEmpty());
}

TEST_F(ArchsTest, EachGetsOnlyWhatItSupports) {
  options.count = 12;
  reports::Campaign campaign = fuzz(
      "accept",
      R"--("unsupported": {$(case $hello in (*sm_80*) echo '"for": "no"';; esac)})--");
  EXPECT_EQ(campaign.archs.at(0).reach.passed, 6);
  EXPECT_EQ(campaign.archs.at(1).reach.passed, 6);
  EXPECT_GT(campaign.features["for"], 0);
  EXPECT_THAT(campaign.outcome.problems, IsEmpty());
}

TEST_F(ArchsTest, OneThatChecksNothingMakesTheRunIncomplete) {
  archs = {80, 90, 100};
  options.count = 6;
  EXPECT_THAT(
      fuzz("case $hello in *sm_100*) refuse unsupported no;; *) accept;; esac")
          .outcome.problems,
      Contains(HasSubstr("No program passed on sm_100")));
}

TEST_F(ArchsTest, ShardsThatHitOneErrorOnDifferentOnesMergeIntoOneFinding) {
  MergeOptions merging{.out = out.path() / "merged"};
  for (const std::string arch : {"sm_80", "sm_90"}) {
    merging.sources.push_back(options.out = out.path() / arch);
    fuzz("case $hello in *" + arch + "*) refuse assert one;; *) accept;; esac");
  }
  mergeCampaigns(merging);
  std::vector<StoredFinding> merged = readHistory(merging.out).findings;
  ASSERT_EQ(merged.size(), 1U);
  EXPECT_THAT(merged[0].finding.otherArchs, ElementsAre("sm_90"));
}

} // namespace
} // namespace tilefuzz::harness
