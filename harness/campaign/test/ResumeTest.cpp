// Wrong results across two campaigns in one folder.

#include "harness/campaign/Campaign.h"
#include "harness/store/FindingFolder.h"
#include "harness/triage/test/BuggyTarget.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::OpKind;
using program::Verdict;

class Resume : public testing::Test {
protected:
  ScratchDirectory out;

  reports::Campaign fuzz(int64_t count, double triageShare,
                         bool isFixed = false) {
    std::vector<Bug> bugs;
    if (!isFixed)
      bugs.push_back({"fold-sum", OpKind::ReduceSum, OpKind::ReduceMax});
    std::vector<Rig> rigs;
    rigs.push_back(buggyRig(bugs));
    return runCampaign(
        std::move(rigs),
        {.programs = {.seed = 1, .generator = {.without = {"dot.large"}}},
         .count = count,
         .varyOneIn = 0,
         .out = out.path(),
         .triageShare = triageShare});
  }
};

TEST_F(Resume, ALaterCampaignFinishesTheTriageAndForgetsWhatIsFixed) {
  reports::Campaign first = fuzz(15, 0);
  int64_t failures = first.verdicts[Verdict::Mismatch];
  ASSERT_GE(failures, 2);
  ASSERT_EQ(first.findings.size(), 1U);
  EXPECT_TRUE(first.findings[0].waiting);
  EXPECT_EQ(first.findings[0].hits, failures);

  reports::Campaign second = fuzz(0, 0.5);
  ASSERT_EQ(second.findings.size(), 1U);
  EXPECT_EQ(second.findings[0].blame, "buggy/fold-sum");
  EXPECT_EQ(second.findings[0].hits, failures);
  EXPECT_EQ(FindingFolder::allIn(out.path()).size(), 1U);
  EXPECT_THAT(listDirectory(out.path() / "backlog"), testing::IsEmpty());

  reports::Campaign third = fuzz(30, 0.5);
  EXPECT_EQ(third.findings.at(0).id, second.findings[0].id);
  EXPECT_GT(third.steeredAway, 0);

  reports::Campaign fixed = fuzz(30, 0.5, /*isFixed=*/true);
  EXPECT_THAT(fixed.findings, testing::IsEmpty());
  EXPECT_EQ(fixed.steeredAway, 0);
}

} // namespace
} // namespace tilefuzz::harness
