// The recall benchmark, with planted faults for causes.

#include "bench/Recall.h"

#include "harness/targets/Registry.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/StoredJson.h"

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
using testing::Pair;
using testing::ThrowsMessage;

class RecallTest : public testing::Test {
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

TEST_F(RecallTest, TimesTheCausesInAFolderOfTheFirstRelease) {
  harness::Rig rig = harness::openRig(
      {.target = {.faults = {"fp8-pad-assert", "negate-by-subtraction",
                             "bf16-truncates"}},
       .device = "emulator"});
  llvm::json::Array listed;
  for (std::string fault : {"fp8-pad-assert", "negate-by-subtraction",
                            "bf16-truncates", "divide-by-shift"}) {
    fs::path file = scratch.path() / (fault + ".tile");
    fs::copy("compiler/test/faults/" + fault + ".tile", file);
    harness::Trial trial = rig.run(program::parseFile(file));
    listed.push_back(llvm::json::Object{
        {"name", fault},
        {"description", "It is planted."},
        {"compiler", "builtin"},
        {"targets", {"builtin"}},
        {"cases", {fault + ".tile"}},
        {"verdict", fault.ends_with("assert") ? "assert" : "mismatch"},
        {"errors", {trial.message}}});
  }
  harness::writeFile(scratch.path() / "causes.json",
                     reports::StoredFormat{"tilefuzz-causes", 1}.render(
                         llvm::json::Object{{"causes", std::move(listed)}}));
  harness::UpstreamCauses causes(scratch.path(), rig.setup());
  EXPECT_THAT(
      causes.presentOn(rig),
      ElementsAre("bf16-truncates", "fp8-pad-assert", "negate-by-subtraction"));

  // The time of a child counts, and that of sleep does not.
  WatchedCampaign campaign =
      campaignOf(R"(cp -r harness/cli/test/released/campaign "$3.new"
                    mv "$3.new" "$3"
                    sleep 1
                    sh -c 'while :; do :; done' & wait)");
  watch(campaign);
  auto early = AllOf(Gt(-0.01), Lt(campaign.budget));
  EXPECT_THAT(recallOf(rig, causes, campaign.home, campaign.budget).times,
              ElementsAre(Pair("fp8-pad-assert", early),
                          Pair("negate-by-subtraction", early)));
}

TEST_F(RecallTest, KeepsAFinishedCampaignAndRefusesAnotherInItsPlace) {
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

TEST_F(RecallTest, ResumesACampaignWithItsClock) {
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

TEST_F(RecallTest, DoesNotTakeACampaignThatEndsEarlyForOneThatFoundNothing) {
  EXPECT_THAT([&] { watch(campaignOf("exit 2")); },
              ThrowsMessage<EnvironmentError>(HasSubstr("exit status 2")));
}

TEST(MedianTime, RanksACauseThatWasNotFoundLast) {
  EXPECT_EQ(medianOf({INFINITY, 1, 7}), 7);
  EXPECT_EQ(medianOf({INFINITY, 1}), INFINITY);
}

} // namespace
} // namespace tilefuzz::bench
