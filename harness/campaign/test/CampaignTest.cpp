// Campaigns against scripted compilers.

#include "harness/campaign/Campaign.h"

#include "harness/run/test/ScriptedAdapter.h"
#include "harness/store/FindingFolder.h"
#include "harness/targets/Registry.h"
#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

class CampaignTest : public testing::Test {
protected:
  ScratchDirectory out;
  std::string otherTarget;
  CampaignOptions options = {.programs = {.seed = 1},
                             .count = 12,
                             .jobs = 2,
                             .varyOneIn = 0,
                             .out = out.path()};

  reports::Campaign fuzz(const std::string &onCompile,
                         const std::string &fields = "") {
    std::vector<Rig> rigs;
    rigs.push_back(openRig({{scriptedAdapter(onCompile, fields)}, "none"}));
    if (!otherTarget.empty())
      rigs.push_back(rigs[0].withTarget(otherTarget, allTargets()));
    return runCampaign(std::move(rigs), options);
  }
};

TEST_F(CampaignTest, RepeatsOfOneCrashMakeOneMinimalFinding) {
  reports::Campaign campaign =
      fuzz(R"(case $request in *"= cast "*) kill -SEGV $$;; *) accept;; esac)");
  EXPECT_EQ(campaign.programs, 12);
  ASSERT_EQ(campaign.findings.size(), 1U);
  const reports::Finding &finding = campaign.findings[0];
  EXPECT_EQ(finding.hits, campaign.features["cast"]);
  EXPECT_EQ(finding.hits, campaign.verdicts[Verdict::Crash]);
  EXPECT_TRUE(features(program::parseFile(finding.repro)).contains("cast"));
  EXPECT_LE(finding.ops, 3);
  EXPECT_EQ(FindingFolder(out.path(), finding.id).load().finding.hits,
            finding.hits);
}

TEST_F(CampaignTest, AFailureOfOnlyAWarmWorkerIsNoFinding) {
  reports::Campaign campaign =
      fuzz("n=$((n + 1)); [ $n = 3 ] && refuse assert stale || accept");
  EXPECT_THAT(campaign.findings, testing::IsEmpty());
  EXPECT_EQ(campaign.verdicts[Verdict::Pass], 12);
  EXPECT_GT(campaign.unconfirmed["assert: stale"], 0);
  EXPECT_EQ(listDirectory(out.path() / "unconfirmed").size(),
            campaign.unconfirmed["assert: stale"]);
}

TEST_F(CampaignTest, AFlakyCrashIsAFindingWithItsRate) {
  options.count = 4;
  options.jobs = 1;
  options.triageShare = 0;
  std::string counter = out.path() / "counter";
  reports::Campaign campaign =
      fuzz("echo >>" + counter + "; [ $(($(wc -l <" + counter +
           ") % 2)) = 1 ] && refuse crash sometimes || accept");
  const reports::Finding &finding = campaign.findings.at(0);
  EXPECT_EQ(finding.reruns, 5);
  EXPECT_EQ(finding.failedReruns, 2);
}

TEST_F(CampaignTest, ACrashWithANewMessageEachTimeIsOneFinding) {
  options.count = 3;
  options.triageShare = 0;
  reports::Campaign campaign = fuzz("refuse crash $(echo $$ | tr 0-9 a-j)");
  ASSERT_EQ(campaign.findings.size(), 1U);
  EXPECT_EQ(campaign.findings[0].hits, 3);
}

/// Only the first compile never ends.
class OverrunTest : public CampaignTest {
protected:
  /// Computes until the worker has used that share of the deadline.
  static std::string toil(double share) {
    return "spent() { set -- $(cat /proc/$$/stat); "
           "echo $((${14} + ${15})); }; while [ $(spent) -lt " +
           std::to_string(static_cast<int>(100 * share)) +
           " ]; do i=0; while [ $((i += 1)) -lt 20000 ]; do :; done; done; ";
  }

  reports::Campaign overrunThen(const std::string &later) {
    options.count = 1;
    std::string mark = out.path() / "overran";
    return fuzz("test -e " + mark + " || { touch " + mark +
                    "; while :; do :; done; }; " + later,
                R"("timeout": 1)");
  }
};

TEST_F(OverrunTest, OneThatEndsWhenGivenLongerIsSlowAndNoHang) {
  reports::Campaign campaign = overrunThen(toil(0.5) + "accept");
  EXPECT_THAT(campaign.findings, testing::IsEmpty());
  EXPECT_THAT(campaign.unconfirmed, testing::IsEmpty());
  EXPECT_EQ(campaign.verdicts[Verdict::Slow], 1);
}

TEST_F(OverrunTest, OneThatEndsInARefusalIsSlowToo) {
  reports::Campaign campaign = overrunThen(toil(0.5) + "refuse resources full");
  EXPECT_THAT(campaign.unconfirmed, testing::IsEmpty());
  EXPECT_EQ(campaign.verdicts[Verdict::Slow], 1);
}

TEST_F(OverrunTest, OneThatCrashesOnlyAfterTheDeadlineIsAHang) {
  options.triageShare = 0;
  reports::Campaign campaign = overrunThen(toil(1.3) + "kill -SEGV $$");
  EXPECT_THAT(campaign.unconfirmed, testing::IsEmpty());
  ASSERT_EQ(campaign.findings.size(), 1U);
  EXPECT_EQ(campaign.findings[0].verdict, Verdict::Timeout);
}

TEST_F(OverrunTest, OneThatThenTakesNoTimeIsKeptAsUnconfirmed) {
  reports::Campaign campaign = overrunThen("accept");
  EXPECT_EQ(campaign.verdicts[Verdict::Slow], 0);
  EXPECT_EQ(campaign.unconfirmed.size(), 1U);
  EXPECT_EQ(listDirectory(out.path() / "unconfirmed").size(), 1U);
}

TEST_F(CampaignTest, AHangWaitsForARunWithTimeToReduceIt) {
  const std::string hangs = "while :; do :; done";
  options.cases = {kernelOf("e = exp y\nz = exp e")};
  options.count.reset();
  options.seconds = 0.5;
  options.jobs = 1;
  reports::Finding first = fuzz(hangs, R"("timeout": 0.3)").findings.at(0);
  EXPECT_TRUE(first.waiting);
  EXPECT_EQ(first.ops, countOps(options.cases[0]));

  options.count = 0;
  options.seconds.reset();
  options.cases.clear();
  EXPECT_LT(fuzz(hangs, R"("timeout": 0.3)").findings.at(0).ops, first.ops);
}

TEST_F(CampaignTest, AnOldFailureThatStillWaitsHidesNoOtherInItsPass) {
  options.count = 0;
  options.triageShare = 0;
  for (const char *fails : {"while :; do :; done", "kill -SEGV $$"}) {
    ScratchDirectory folder;
    options.out = folder.path();
    auto findingsOf = [&](const char *ops, std::string_view dtype) {
      options.cases = {kernelOf(ops, dtype)};
      return fuzz(fails, R"("timeout": 0.3)").findings;
    };
    ASSERT_TRUE(findingsOf("z = exp x", "f32").at(0).waiting);
    EXPECT_EQ(findingsOf("e = exp y\nz = exp e", "f32").size(), 1U) << fails;
    EXPECT_EQ(findingsOf("z = max x, y", "i16").size(), 2U) << fails;
  }
}

TEST_F(CampaignTest, AnOldFailureThatDidNotReduceHidesNoOtherInItsPass) {
  const std::string dies = "kill -SEGV $$";
  options.count = 0;
  options.cases = {kernelOf("z = exp x")};
  FindingFolder old(out.path(), fuzz(dies).findings.at(0).id);
  StoredFinding givenUp = old.load();
  givenUp.finding.minimized = false;
  old.saveRecord(givenUp);
  writeFile(old.repro(), print(options.cases[0]));

  options.cases = {kernelOf("e = exp y\nz = exp e")};
  EXPECT_EQ(fuzz(dies).findings.size(), 1U);
  options.cases = {kernelOf("z = max x, y", "i16")};
  EXPECT_EQ(fuzz(dies).findings.size(), 2U);
}

TEST_F(CampaignTest, AProgramThatFailsAnotherWayEachTimeIsSaved) {
  options.count = 1;
  options.jobs = 1;
  std::string counter = out.path() / "counter";
  // Each message holds for the reruns of the one before.
  reports::Campaign campaign =
      fuzz("echo >>" + counter + "; refuse assert $(echo $((($(wc -l <" +
           counter + ") + 4) / 6)) | tr 0-9 a-j)");
  EXPECT_THAT(campaign.findings, testing::IsEmpty());
  EXPECT_EQ(listDirectory(out.path() / "unconfirmed").size(), 1U);
}

TEST_F(CampaignTest, AnyTargetsCoverageDecidesWhatJoinsTheCorpus) {
  Pool pool(out.path() / "corpus");
  options.feedback.pool = &pool;
  options.jobs = 1;
  options.count = 6;
  options.varyOneIn = 0;
  // It reaches something new with every other program.
  fuzz(
      R"(count=$((count + 1)); accept | sed "s/{/{\"coverage\": [$((count / 2))], /")");
  EXPECT_EQ(listDirectory(out.path() / "corpus").size(), 4U);
}

TEST_F(CampaignTest, AnErrorMidwayLosesNeitherTheFindingNorTheSummary) {
  options.jobs = 1;
  EXPECT_THROW(fuzz("case $request in *Generated*) refuse assert real;; *) "
                    "echo garbage;; esac"),
               EnvironmentError);
  ASSERT_EQ(FindingFolder::allIn(out.path()).size(), 1U);
  EXPECT_THAT(readFile(out.path() / "summary.json"),
              testing::HasSubstr("real"));
}

TEST_F(CampaignTest, AnUnreadableFindingIsNamedAndLeftAlone) {
  std::filesystem::path broken = out.path() / "findings/old/finding.json";
  writeFile(broken, "{");
  std::vector<std::string> notices;
  options.onNotices = [&](const auto &lines) { notices = lines; };
  EXPECT_EQ(fuzz("accept").programs, 12);
  EXPECT_THAT(notices,
              testing::ElementsAre(testing::HasSubstr("old/finding.json")));
  EXPECT_EQ(readFile(broken), "{");
}

TEST_F(CampaignTest, ABrokenAdapterEndsItWithoutFindings) {
  EXPECT_THROW(fuzz("echo garbage"), EnvironmentError);
  EXPECT_FALSE(std::filesystem::exists(out.path() / "findings"));
}

TEST_F(CampaignTest, AFailureUnderAnotherLaunchIsAFinding) {
  options.varyOneIn = 4;
  options.triageShare = 0;
  reports::Campaign campaign = fuzz(
      "case $request in *changed*) refuse assert varied;; *) accept;; esac");
  EXPECT_EQ(campaign.verdicts[Verdict::Pass], 12);
  EXPECT_EQ(campaign.variants[Verdict::Assert], 3);
  const reports::Finding &finding = campaign.findings.at(0);
  program::Launch varied = program::parseFile(finding.repro).launch;
  program::Launch first = generator::generate(std::stoull(finding.seed)).launch;
  EXPECT_NE(varied.warps, first.warps);
  EXPECT_NE(varied.stages, first.stages);
}

TEST_F(CampaignTest, EachProgramGoesToTheOtherTargetsToo) {
  options.triageShare = 0;
  otherTarget = scriptedAdapter("refuse crash always");
  reports::Campaign campaign = fuzz("accept");
  EXPECT_EQ(campaign.variants[Verdict::Crash], 12);
  EXPECT_EQ(
      FindingFolder(out.path(), campaign.findings.at(0).id).load().setup.target,
      otherTarget);
}

TEST_F(CampaignTest, ALostCapabilityIsReportedUntilItIsBack) {
  options.count = 1;
  const std::string before = R"("unsupported": {"f64": "never"})";
  const std::string after = R"("unsupported": {"f64": "never", "dot": "gone"})";
  EXPECT_THAT(fuzz("accept", before).lostCapabilities, testing::IsEmpty());
  for (int night = 0; night < 2; ++night)
    EXPECT_THAT(fuzz("accept", after).lostCapabilities,
                testing::ElementsAre(testing::Pair("dot", "gone")));
  EXPECT_THAT(fuzz("accept", before).lostCapabilities, testing::IsEmpty());
}

} // namespace
} // namespace tilefuzz::harness
