// Which nights and batches are clean.

#include "reports/Judgement.h"

#include "reports/JUnit.h"
#include "reports/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::reports {
namespace {

using program::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using End = Campaign::End;
using Status = Outcome::Status;

Campaign run(int64_t passed, int64_t unsupported = 0,
             End end = End::Completed) {
  return {.end = end,
          .verdicts = {{Verdict::Pass, passed},
                       {Verdict::Unsupported, unsupported}},
          .reasons = {{"unsupported: no f64", unsupported}}};
}

Outcome night(const std::vector<Campaign> &runs) {
  std::vector<const Campaign *> pointers;
  pointers.reserve(runs.size());
  for (const Campaign &each : runs)
    pointers.push_back(&each);
  return judgeNight(pointers);
}

TEST(Night, SaysHowMuchWasNotCheckedAndWhy) {
  Outcome outcome = night({run(5, 5)});
  EXPECT_TRUE(outcome.isClean());
  EXPECT_THAT(outcome.reasons, ElementsAre(Pair("unsupported: no f64", 5)));
  EXPECT_THAT(summary(outcome), HasSubstr("5 passed, 0 failed, 5 not checked"));
}

TEST(Night, IsIncompleteIfNothingPassedOrMostWasNotChecked) {
  EXPECT_THAT(night({run(4, 5)}).problems,
              ElementsAre("Most programs were not checked: 5 of 9."));
  EXPECT_THAT(night({{.verdicts = {{Verdict::Crash, 9}}}}).problems,
              ElementsAre("No program passed."));
  EXPECT_THAT(night({run(0)}).problems, ElementsAre("No program was tried."));
  Campaign second = run(9);
  second.otherTargets = {{"pallas", {.failed = 9}}};
  EXPECT_THAT(night({second}).problems,
              ElementsAre("No program passed on pallas."));
  second.otherTargets = {{"pallas", {1, 0, {{"unsupported: dot", 8}}}}};
  EXPECT_THAT(night({second}).problems,
              ElementsAre("Most programs were not checked on pallas: 8 of 9."));
  EXPECT_EQ(night({second}).reasons.at("unsupported: dot, on pallas"), 8);
}

TEST(Night, OneWithoutProgramsMustHaveCheckedItsRepros) {
  Campaign retry{.drawsPrograms = false, .replayed = {.failed = 1}};
  EXPECT_EQ(night({retry}).status, Status::Clean);
  retry.replayed.unchecked = {{"unsupported: dot", 2}};
  EXPECT_EQ(night({retry}).status, Status::Incomplete);
  EXPECT_EQ(night({retry}).unchecked, 2);
}

TEST(Night, FinishingTriageOnMoreArchitecturesAsksNoProgramsOfThem) {
  Campaign triage{.drawsPrograms = false};
  triage.archs = {{{.arch = "sm_80"}}, {{.arch = "sm_90"}}};
  EXPECT_THAT(night({run(5), triage}).problems, testing::IsEmpty());
}

TEST(Night, OneIdleShardIsNotHiddenByTheOthers) {
  std::vector shards = {run(1000), run(0, 3)};
  shards[0].shard = "a";
  shards[1].shard = "b";
  EXPECT_THAT(night(shards).problems, ElementsAre("b: No program passed."));
}

TEST(Night, ARunThatWasCutShortIsMadeGoodOnlyByOneThatDrawsPrograms) {
  for (End end : {End::Stopped, End::Unfinished}) {
    EXPECT_EQ(night({run(5, 0, end)}).status, Status::Incomplete);
    EXPECT_TRUE(night({run(5, 0, end), run(0)}).isClean());
    EXPECT_EQ(night({run(5, 0, end), {.drawsPrograms = false}}).status,
              Status::Incomplete);
  }
}

TEST(Night, AGoodRunDoesNotMakeUpForALaterOneThatJudgedNothing) {
  EXPECT_EQ(night({run(1000), run(0, 3)}).status, Status::Incomplete);
}

TEST(Night, AFailureThatIsNoFindingStillFailsIt) {
  std::vector runs(3, run(9));
  runs[0].waiting = 1;
  runs[1].unconfirmed = {{"crash: SIGSEGV", 1}};
  runs[2].lostCapabilities = {{"dot", "gone"}};
  for (const Campaign &each : runs)
    EXPECT_EQ(night({each}).status, Status::Failed);
}

TEST(Night, CompilingIsEnoughOnlyWhenTheUserAskedForNoMore) {
  Campaign compiled = run(9);
  compiled.setup.device = "none";
  Outcome asked = night({compiled});
  EXPECT_TRUE(asked.isClean());
  EXPECT_EQ(countsOf(asked),
            "9 compiled (compile-only), 0 failed, 0 not checked");
  compiled.setup.lacksDevice = true;
  EXPECT_EQ(night({compiled}).status, Status::Incomplete);
  EXPECT_EQ(night({compiled}).unchecked, 9);
}

Check besideAPass(Verdict expected, Verdict verdict, Mode mode = Mode::Run) {
  return {.cases = {{.mode = mode},
                    {.expected = expected, .verdict = verdict, .mode = mode}}};
}

TEST(Batch, ACaseThatIsNotCheckedNeedsAnExpectLine) {
  for (Verdict verdict : {Verdict::Unsupported, Verdict::Resources,
                          Verdict::Slow, Verdict::Inconclusive}) {
    Check lost = besideAPass(Verdict::Pass, verdict);
    EXPECT_EQ(judge(lost).status, Status::Incomplete);
    EXPECT_THAT(junit(lost), HasSubstr(R"(failures="1")"));
    Outcome accepted = judge(besideAPass(verdict, verdict));
    EXPECT_TRUE(accepted.isClean());
    EXPECT_EQ(accepted.unchecked, 1);
  }
}

TEST(Batch, AnUnexpectedPassFailsOnlyIfTheBugCouldHaveShown) {
  auto status = [](Verdict expected, Mode mode) {
    return judge(besideAPass(expected, Verdict::Pass, mode)).status;
  };
  EXPECT_EQ(status(Verdict::Crash, Mode::CompileOnly), Status::Failed);
  EXPECT_EQ(status(Verdict::Mismatch, Mode::Run), Status::Failed);
  EXPECT_EQ(status(Verdict::Mismatch, Mode::CompileOnly), Status::Clean);
  EXPECT_EQ(status(Verdict::Mismatch, Mode::Unrun), Status::Incomplete);
  EXPECT_EQ(judge(besideAPass(Verdict::Pass, Verdict::Invalid)).status,
            Status::Failed);
}

TEST(Judgement, TheResultSaysWhyItFailedThoughEveryProgramPassed) {
  Outcome outcome{.passed = 9};
  outcome.addNews(1);
  EXPECT_EQ(summary(outcome), "\nResult: failed (9 passed, 0 failed, 0 not "
                              "checked; 1 finding new or back)\n");
}

} // namespace
} // namespace tilefuzz::reports
