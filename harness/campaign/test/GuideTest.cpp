// What coverage makes of a campaign's programs.

#include "harness/campaign/Guide.h"

#include "harness/campaign/Campaign.h"
#include "harness/run/test/ScriptedAdapter.h"
#include "harness/targets/Registry.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Coverage.h"

#include <gmock/gmock.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::harness {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

class GuideTest : public testing::Test {
protected:
  ScratchDirectory out;
  std::vector<std::string> notices;
  CampaignOptions options = {
      .programs = {.seed = 1, .generator = {.without = {"dot"}}},
      .feedback = {.resumesPool = true},
      .isGuided = true,
      .count = 16,
      .varyOneIn = 0,
      .out = out.path(),
      .triageShare = 0,
      .onNotices = [this](auto &lines) { llvm::append_range(notices, lines); }};

  reports::Campaign fuzz(const std::string &target,
                         const std::string &device = "none") {
    Pool pool(out.path() / "corpus");
    options.feedback.pool = &pool;
    std::vector<Rig> rigs;
    rigs.push_back(openRig({{target}, device}));
    return runCampaign(std::move(rigs), options);
  }

  /// Each length of a request is a part of it.
  static std::string measuring(const std::string &release) {
    return scriptedAdapter(
        R"(accept | sed "s/{/{\"coverage\": [${#request}], /")",
        R"("release": ")" + release + '"');
  }
};

TEST_F(GuideTest, ATargetWithoutCoverageGetsTheSequenceAlone) {
  options.count = 6;
  reports::Campaign guided = fuzz(scriptedAdapter("accept"));
  options.isGuided = false;
  EXPECT_EQ(guided.features, fuzz(scriptedAdapter("accept")).features);
  EXPECT_FALSE(exists(out.path() / "corpus"));
}

TEST_F(GuideTest, ACorpusIsMutatedEachNightButRunAgainOnlyOnAnotherBuild) {
  options.count = 120;
  reports::Campaign first = fuzz(measuring("1"));
  EXPECT_THAT(first.origins, Contains(Key("mutant")));
  EXPECT_GT(first.origins["profile brief"], first.programs / 3);
  EXPECT_THAT(first.features, Not(Contains(Key("dot"))));
  options.programs.seed = 2;
  EXPECT_THAT(fuzz(measuring("1")).origins, Not(Contains(Key("corpus"))));
  options.programs.seed = 3;
  EXPECT_THAT(fuzz(measuring("2")).origins, Contains(Key("corpus")));
}

TEST_F(GuideTest, ADamagedRecordOfTheCorpusCostsOnlyARerun) {
  options.count = 2;
  writeFile(out.path() / "corpus/reached.json", "{");
  EXPECT_TRUE(fuzz(measuring("1")).outcome.isClean());
  EXPECT_THAT(notices, Contains(HasSubstr("reached.json")));
}

TEST_F(GuideTest, ALibraryWithNoLineTableIsNamedAndTheRunGoesOn) {
  std::string stripped = scriptedAdapter(
      "accept",
      R"("code": {"library": "/bin/sh", "landmark": "a.c", "included": "."})");
  options.count = 2;
  EXPECT_TRUE(fuzz(stripped).outcome.isClean());
  EXPECT_THAT(notices, Contains(HasSubstr("/bin/sh has no line table")));
  options.feedback.foci = {"a.c"};
  EXPECT_THROW(fuzz(stripped), InputError);
}

TEST_F(GuideTest, MeasuresAStockTritonAndSaysWhichFocusWasNotReached) {
  options.count = 3;
  options.feedback.foci = {"coalesce", "DotOpToLLVM/WGMMA.cpp"};
  reports::Campaign campaign = fuzz("triton:" TILEFUZZ_TEST_PYTHON, "emulator");
  const reports::LineCoverage &coverage = campaign.coverage;
  reports::LineCount total = totalOf(coverage);
  EXPECT_GT(total.lines, 20'000);
  EXPECT_THAT(total.share(),
              testing::AllOf(testing::Gt(0.1), testing::Lt(0.5)));
  auto coalesce = llvm::find_if(coverage.files, [](const auto &file) {
    return file.path.ends_with("/Coalesce.cpp");
  });
  ASSERT_NE(coalesce, coverage.files.end());
  EXPECT_EQ(coalesce->pass, "coalesce");
  EXPECT_GE(coverage.foci.at(0).programs, 2);
  // No program has a dot.
  EXPECT_EQ(coverage.foci.at(1).reached, 0);
  EXPECT_THAT(campaign.outcome.problems,
              Contains(HasSubstr("reached DotOpToLLVM/WGMMA.cpp")));
}

TEST(Pool, PicksTheCasesWhoseFirstsAreStillRareOrAreFavoured) {
  ScratchDirectory folder;
  Pool pool(folder.path());
  pool.offer("common", {-1});
  pool.offer("rare", {-2});
  EXPECT_GT(pool.count({-2}), 0);
  for (int count = 0; count < Pool::common; ++count)
    pool.count({-1});
  EXPECT_EQ(pool.count({-1}), 0);
  program::Random random(1);
  auto timesRare = [&] {
    return llvm::count_if(llvm::seq(100),
                          [&](int) { return pool.pick(random) == "rare"; });
  };
  EXPECT_GT(timesRare(), 90);
  pool.favour({-1});
  EXPECT_LT(timesRare(), 10);
}

TEST(Pool, RetiresForANewBuildTheCasesThatAddedNothingOnTheLast) {
  ScratchDirectory folder;
  auto runOn = [&](const std::string &build, bool tellsApart) {
    Pool pool(folder.path());
    pool.readCases({}, 1, SIZE_MAX);
    pool.restore(build);
    int64_t read = 0;
    while (std::optional<std::string> input = pool.takeUnread())
      pool.offer(*input, {tellsApart * ++read});
    pool.count({0});
    pool.save(build);
    return read;
  };
  Pool first(folder.path());
  for (int64_t seed : {1, 2})
    first.offer(print(program::parse(print(generator::generate(seed)))),
                {seed});
  EXPECT_EQ(runOn("a", true), 2);
  EXPECT_EQ(runOn("b", false), 2);
  EXPECT_EQ(runOn("c", false), 1);
  EXPECT_EQ(listDirectory(folder.path() / "retired").size(), 1U);
}

TEST(Payoffs, GoByRewardForTimeAndForgetThePast) {
  Payoffs payoffs;
  for (int count = 0; count < 100; ++count) {
    payoffs.add({"quick"}, 1, 1);
    payoffs.add({"slow"}, 2, 10);
  }
  EXPECT_GT(payoffs.advantageOf("quick"), 2);
  EXPECT_LT(payoffs.advantageOf("slow"), 1);
  EXPECT_EQ(payoffs.advantageOf("untried"), 1);
  for (int count = 0; count < 1000; ++count) {
    payoffs.add({"quick"}, 0, 1);
    payoffs.add({"slow"}, 2, 10);
  }
  EXPECT_LT(payoffs.advantageOf("quick"), 1);
}

} // namespace
} // namespace tilefuzz::harness
