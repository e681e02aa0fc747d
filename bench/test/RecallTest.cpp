// The recall benchmark, with planted faults for causes.

#include "bench/Recall.h"

#include "harness/targets/Registry.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

#include <cmath>

namespace tilefuzz::bench {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;
using testing::ThrowsMessage;

program::Program caseOf(const std::string &fault) {
  return program::parseFile("compiler/test/faults/" + fault + ".tile");
}

class Recall : public testing::Test {
protected:
  harness::ScratchDirectory scratch;

  /// `script` stands for `tilefuzz fuzz`, and has the folder in `$3`.
  WatchedCampaign campaignOf(const std::string &script) {
    fs::path binary = scratch.path() / "tilefuzz";
    harness::writeFile(binary, "#!/bin/sh\n" + script);
    fs::permissions(binary, fs::perms::owner_all);
    return {.binary = binary, .budget = 0.3, .home = scratch.path() / "home"};
  }
};

TEST_F(Recall, TimesTheCausesInAFolderOfTheFirstRelease) {
  harness::Rig rig = harness::openRig(
      {.target = {.faults = {"fp8-pad-assert", "negate-by-subtraction",
                             "bf16-truncates"}},
       .device = "emulator"});
  Causes causes;
  for (const char *fault : {"fp8-pad-assert", "negate-by-subtraction",
                            "bf16-truncates", "fp8-pad-assert"})
    EXPECT_TRUE(causes.add(rig, fault, caseOf(fault)));
  EXPECT_FALSE(causes.add(rig, "off", caseOf("divide-by-shift")));
  EXPECT_THAT(causes.names(),
              ElementsAre("fp8-pad-assert = fp8-pad-assert",
                          "negate-by-subtraction", "bf16-truncates"));

  // The time of a child counts, and that of sleep does not.
  WatchedCampaign campaign =
      campaignOf(R"(cp -r harness/cli/test/released/campaign "$3.new"
                    mv "$3.new" "$3"
                    sleep 1
                    sh -c 'while :; do :; done' & wait)");
  watch(campaign);
  auto early = AllOf(Gt(-0.01), Lt(campaign.budget));
  EXPECT_THAT(timesToFind(rig, causes, campaign.home),
              ElementsAre(early, early, INFINITY));
}

TEST_F(Recall, KeepsAFinishedCampaignAndRefusesAnotherInItsPlace) {
  WatchedCampaign campaign =
      campaignOf(R"(echo run >>"$0.runs"; while :; do :; done)");
  watch(campaign);
  watch(campaign);
  EXPECT_EQ(harness::readFile(campaign.binary.string() + ".runs"), "run\n");
  campaign.options = {"--seed", "2"};
  EXPECT_THAT([&] { watch(campaign); },
              ThrowsMessage<InputError>(HasSubstr("other options")));
  EXPECT_THAT([&] { watch(campaignOf("exit 2")); },
              ThrowsMessage<InputError>(HasSubstr("another binary")));
}

TEST_F(Recall, ResumesACampaignWithItsClock) {
  // Each run leaves one finding.
  WatchedCampaign campaign = campaignOf(R"(mkdir -p "$3/findings/f$$"
      echo $$ >"$3/findings/f$$/minimal.tile"
      touch "$3/findings/f$$/finding.json"
      while :; do :; done)");
  watch(campaign);
  campaign.budget = 2;
  watch(campaign);
  std::vector<fs::path> seen = harness::listDirectory(campaign.home / "seen");
  ASSERT_EQ(seen.size(), 2U);
  EXPECT_GT(std::stod(seen[1].filename()), 0.3);
}

TEST_F(Recall, DoesNotTakeACampaignThatEndsEarlyForOneThatFoundNothing) {
  EXPECT_THAT([&] { watch(campaignOf("exit 2")); },
              ThrowsMessage<EnvironmentError>(HasSubstr("exit status 2")));
}

TEST(MedianTime, RanksACauseThatWasNotFoundLast) {
  EXPECT_EQ(medianOf({INFINITY, 1, 7}), 7);
  EXPECT_EQ(medianOf({INFINITY, 1}), INFINITY);
}

} // namespace
} // namespace tilefuzz::bench
