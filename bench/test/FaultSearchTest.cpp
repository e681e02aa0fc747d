// The search for planted faults, and the judge that it sets beside the oracle.

#include "bench/FaultSearch.h"

#include "harness/campaign/Campaign.h"
#include "harness/targets/Registry.h"
#include "program/Element.h"

#include <gtest/gtest.h>

namespace tilefuzz::bench {
namespace {

using program::DType;

int64_t countBeyondOnePercent(DType dtype, std::string_view value,
                              std::string_view reference) {
  auto bufferOf = [&](std::string_view text) {
    program::Bytes bytes(byteSize(dtype));
    writeElement(bytes, dtype, 0, parseElement(dtype, text).value());
    return bytes;
  };
  return findBeyond({1e-2, 1e-2}, dtype, bufferOf(value), bufferOf(reference))
      .count();
}

TEST(Tolerance, AllowsAFloatTheAbsolutePartPlusTheRelativeOne) {
  EXPECT_EQ(countBeyondOnePercent(DType::F32, "101.005", "100"), 0);
  EXPECT_EQ(countBeyondOnePercent(DType::F32, "101.015", "100"), 1);
  EXPECT_EQ(countBeyondOnePercent(DType::F16, "-0.009", "0"), 0);
}

TEST(Tolerance, AllowsNothingForIntegersAndWhatIsNotFinite) {
  EXPECT_EQ(countBeyondOnePercent(DType::I32, "1001", "1000"), 1);
  EXPECT_EQ(countBeyondOnePercent(DType::F32, "-3e38", "-inf"), 1);
  EXPECT_EQ(countBeyondOnePercent(DType::F32, "nan", "0"), 1);
  EXPECT_EQ(countBeyondOnePercent(DType::F32, "nan", "nan"), 0);
}

TEST(FaultSearch, AFaultThatWasNotFoundRaisesTheMedian) {
  auto after = [](int64_t programs) { return SoughtFault{"", Find{programs}}; };
  EXPECT_EQ(medianPrograms({after(9), after(1), after(4)}), 4);
  EXPECT_EQ(medianPrograms({after(9), after(1), after(4), {}}), 6.5);
  EXPECT_EQ(medianPrograms({after(1), {}}), std::nullopt);
}

TEST(FaultSearch, StopsAtTheProgramWithWhichARealCampaignFirstFails) {
  const std::vector<std::string> faults = {"where-inf-finite"};
  FaultSearch search =
      searchFaults({.seed = 5, .faults = faults, .cap = 100, .jobs = 2});
  const Find &find = search.faults.at(0).byOracle.value();

  harness::ScratchDirectory out;
  std::vector<harness::Rig> rigs;
  rigs.push_back(harness::openRig({{.faults = faults}, "emulator"}));
  reports::Campaign campaign =
      runCampaign(std::move(rigs), {.programs = {.seed = 5},
                                    .count = find.programs,
                                    .varyOneIn = 0,
                                    .out = out.path(),
                                    .triageShare = 0});
  EXPECT_EQ(campaign.verdicts[find.verdict], 1);
  ASSERT_EQ(campaign.findings.size(), 1U);
  EXPECT_EQ(campaign.findings[0].seed, std::to_string(find.seed));
}

} // namespace
} // namespace tilefuzz::bench
