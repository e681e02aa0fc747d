// Digests of several campaigns, and what is written from them.

#include "reports/Judgement.h"
#include "reports/Rerun.h"
#include "reports/Summaries.h"
#include "reports/html/Charts.h"
#include "reports/html/Html.h"
#include "reports/html/TilePicture.h"

#include <gmock/gmock.h>

namespace tilefuzz::reports {
namespace {

using program::Verdict;
using State = Finding::State;
using testing::HasSubstr;
using testing::Not;

Entry entry(std::string id, State state, int64_t hits = 1, int ops = 1) {
  return {
      {{.id = std::move(id)}, {.ops = ops}, {.hits = hits, .state = state}}};
}

Campaign run(int64_t programs, std::vector<Finding> findings = {},
             int64_t night = 0) {
  return {.night = night,
          .programs = programs,
          .seconds = 10,
          .verdicts = {{Verdict::Pass, programs}},
          .findings = std::move(findings)};
}

Digest oneOfEachState() {
  return digest(
      {{{run(5)},
        {entry("fixed", State::Fixed, 9), entry("known", State::Known, 8),
         entry("new", State::New, 1), entry("back", State::Back, 2)}}});
}

TEST(Digest, WhatIsNewOrBackComesFirst) {
  Digest all = oneOfEachState();
  std::string order;
  for (const Entry &each : all.entries)
    order += each.finding.id + " ";
  EXPECT_EQ(order, "back new known fixed ");
  EXPECT_EQ(all.headline(), "1 new finding, 1 back again");
}

TEST(Digest, ItSaysOnceThatAnUnverifiedEmulatorRanTheShards) {
  Campaign shard = run(5);
  shard.setup = {.arch = "sm_120", .device = "emulator", .isUnverified = true};
  EXPECT_THAT(digest({{{shard}}, {{shard}}}).notices,
              testing::ElementsAre(HasSubstr("compared with an sm_120 GPU")));
  EXPECT_THAT(oneOfEachState().notices, testing::IsEmpty());
}

TEST(Digest, TheLastRunsOfAllFoldersAreOneNight) {
  Digest all = digest({{{run(1), run(20)}},
                       {{run(2, {}, 1), run(300, {}, 2), run(4000, {}, 2)}}});
  ASSERT_EQ(all.nights.size(), 2U);
  EXPECT_EQ(all.nights[0].programs, 3);
  EXPECT_EQ(all.tonight().programs, 4320);
  EXPECT_EQ(all.tonight().rate(), 432);
  EXPECT_EQ(all.programs, 4323);
}

TEST(Digest, ANightLastsAsLongAsAnyOfItsRunsIsBusy) {
  std::vector<Campaign> runs(3, run(1, {}, 1));
  runs[0].started = "2026-01-31T23:59:58Z";
  runs[1].started = "2026-02-01T00:00:03Z";
  runs[2].started = "2026-02-01T05:00:00Z";
  EXPECT_EQ(digest({{runs}}).tonight().seconds, 25);
}

TEST(Digest, AFindingThatOneShardKnowsIsNotNewInAnother) {
  Digest all = digest({{{run(1, {{{.id = "a"}, {}, {.hits = 2}}})},
                        {entry("a", State::New, 2, 9)}},
                       {{run(1, {{{.id = "a"}, {}, {.hits = 4}}}),
                         run(1, {{{.id = "a"}, {}, {.hits = 1}}})},
                        {entry("a", State::Known, 5, 3)}}});
  ASSERT_EQ(all.entries.size(), 1U);
  EXPECT_EQ(all.entries[0].finding.state, State::Known);
  EXPECT_EQ(all.entries[0].finding.hits, 7);
  EXPECT_EQ(all.entries[0].hitsTonight, 3);
  EXPECT_EQ(all.entries[0].finding.ops, 3);
}

TEST(Digest, AKnownWrongResultDoesNotHideAnotherFoldersNewOneWithItsId) {
  Entry known = entry("a", State::Known);
  Entry fresh = entry("a", State::New);
  known.finding.ran = fresh.finding.ran = true;
  EXPECT_EQ(digest({{{run(1, {{{.id = "a"}}})}, {known}}, {{run(1)}, {fresh}}})
                .outcome.news,
            1);
}

TEST(Digest, OneIdOnTwoTargetsGetsTwoPagesInsideTheFolder) {
  Entry other = entry("../A", State::New);
  other.setup.arch = "sm_80";
  Digest all = digest({{{}, {entry("../A", State::New)}}, {{}, {other}}});
  ASSERT_EQ(all.entries.size(), 2U);
  EXPECT_THAT(std::vector({all.entries[0].page, all.entries[1].page}),
              testing::UnorderedElementsAre("---a.html", "---a-2.html"));
}

TEST(Summaries, OnlyNewAndBackFindingsFailInJUnit) {
  std::string xml = junit(oneOfEachState());
  EXPECT_THAT(xml,
              HasSubstr(R"(tests="5" failures="2" errors="0" skipped="1")"));
  EXPECT_THAT(xml, HasSubstr(R"(name="new"><failure)"));
  EXPECT_THAT(xml, HasSubstr(R"(name="back"><failure)"));
  EXPECT_THAT(xml, HasSubstr(R"(name="known"><skipped)"));
  EXPECT_THAT(xml, HasSubstr(R"(name="fixed"></testcase>)"));
}

TEST(Summaries, ANightInWhichNothingPassedIsNoCleanBill) {
  Campaign night{.programs = 3, .verdicts = {{Verdict::Unsupported, 3}}};
  Digest all = digest({{.runs = {night}, .outcome = judgeNight(&night)}});
  EXPECT_EQ(all.headline(), "Not clean: incomplete");
  EXPECT_THAT(markdown(all), HasSubstr("- 3 unsupported"));
  EXPECT_THAT(junit(all), HasSubstr(R"(failures="1")"));
  EXPECT_THAT(markdown(all), HasSubstr("No program passed."));
  EXPECT_THAT(overviewPage(all), Not(HasSubstr(R"(class="clean")")));
  EXPECT_THAT(overviewPage(digest({{{run(3)}}})),
              HasSubstr(R"(class="clean")"));
}

TEST(Summaries, MarkupAndBadBytesStayText) {
  Entry hostile = entry("a", State::New);
  hostile.finding.signature = hostile.finding.message =
      "<b>|\x1b\xff\xEF\xBF\xBF";
  Digest all = digest({{{run(1)}, {hostile}}});
  EXPECT_THAT(junit(all), HasSubstr("new: &lt;b&gt;| \uFFFD\uFFFD\""));
  EXPECT_THAT(markdown(all), HasSubstr("| \\<b\\>\\| \uFFFD"));
}

TEST(Summaries, TheMarkdownOfManyFindingsStaysShort) {
  Source source{{run(1)}};
  for (int index = 0; index < 500; ++index)
    source.entries.push_back(entry(std::to_string(index), State::New));
  std::string text = markdown(digest({source}));
  EXPECT_THAT(text, HasSubstr("500 new findings"));
  EXPECT_THAT(text, HasSubstr("And 470 more"));
  EXPECT_LT(llvm::count(text, '\n'), 50);
}

TEST(Rerun, WordsAreQuotedAndACommandTargetIsNamed) {
  EXPECT_EQ(commandsFor({{}, {.repro = "-it's $x/minimal.tile"}},
                        {.target = "exec:cc -O2"})[0]
                .line,
            R"(tilefuzz run './-it'\''s $x' --target 'exec:cc -O2')");
}

TEST(TilePicture, ARunOfWrongElementsBreaksAtTheEndOfARow) {
  llvm::json::Value picture =
      tilePicture({.shape = {2, 4}, .marks = "..xxx..-"});
  const auto &wrong =
      *picture.getAsObject()->getArray("layers")->front().getAsObject();
  EXPECT_EQ(wrong.getString("path"), "M2 0h2v1h-2zM0 1h1v1h-1z");
  EXPECT_EQ(wrong.getString("label"), "3 wrong");
}

TEST(Coverage, OnlyLegalPairsCountAndTheOthersAreBlank) {
  Campaign night = run(1);
  night.features = {{"add", 7}, {"add.f16", 7}, {"cast.f16.f32", 1}};
  EXPECT_EQ(coverageMap(night.features).getAsObject()->getString("reached"),
            "1");
  std::string page = overviewPage(digest({{{night}}}));
  EXPECT_THAT(page, HasSubstr(R"(title="add.f16: 7 programs">7<)"));
  EXPECT_THAT(page, HasSubstr(R"(class="shade0" title="add.f32: 0 programs")"));
  EXPECT_THAT(page, Not(HasSubstr("exp.i32")));
}

} // namespace
} // namespace tilefuzz::reports
