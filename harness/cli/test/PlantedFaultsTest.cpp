// Each planted fault, from a campaign to a repro.

#include "harness/cli/test/CommandLine.h"

namespace tilefuzz::harness {
namespace {

struct Planted {
  std::string fault;
  std::string verdict;
  /// The field case that has the fault's shape.
  std::string fieldCase;
};

const std::vector<Planted> plantedFaults = {
    {"bf16-carry-hang", "timeout", "bf16-accumulator-hang"},
    {"fp8-pad-assert", "assert", "fp8-padded-block-load"},
    {"fp8-widen-fatal", "crash", "fp8-widen-scale"},
    {"chained-dot-segfault", "crash", "bf16-chained-dot"},
    {"where-inf-finite", "mismatch", "masked-where-inf-dot"}};

class PlantedFault : public CommandLine,
                     public testing::WithParamInterface<Planted> {
protected:
  Output withFault(std::vector<std::string> words) const {
    words.insert(words.end(), {"--fault", GetParam().fault, "--device",
                               "emulator", "--timeout", "3", "--json"});
    return tilefuzz(words);
  }
};

TEST_P(PlantedFault, ItsFieldCaseIsMinimizedToARepro) {
  const Planted &planted = GetParam();
  EXPECT_THAT(tilefuzz({"faults"}).out,
              testing::HasSubstr(planted.fault + "\n"));
  Output minimized =
      withFault({"minimize", "corpus/field/" + planted.fieldCase + ".tile",
                 "-j1", "-o", path("repro.tile")});
  ASSERT_EQ(minimized.status, 0) << minimized.err;
  EXPECT_LE(minimized.json().getInteger("ops"), 6);

  Output again = withFault({"run", path("repro.tile")});
  EXPECT_EQ(again.status, 1);
  EXPECT_EQ(again.json().getString("verdict"), planted.verdict);
  EXPECT_EQ(tilefuzz({"run", path("repro.tile")}).out, "pass\n");
}

INSTANTIATE_TEST_SUITE_P(, PlantedFault, testing::ValuesIn(plantedFaults),
                         [](const auto &run) {
                           std::string name = run.param.fault;
                           llvm::replace(name, '-', '_');
                           return name;
                         });

TEST_F(CommandLine, ACampaignsFindingRunsAgainByItsId) {
  Output campaign = tilefuzz(
      {"fuzz", "--count", "150", "--seed", "1", "--device", "emulator",
       "--fault", "chained-dot-segfault", "--json", "--out", path("out")});
  EXPECT_EQ(campaign.status, 1);
  llvm::json::Object summary = campaign.json();
  EXPECT_EQ(summary.getInteger("programs"), 150);
  ASSERT_EQ(summary.getArray("findings")->size(), 1U);
  const auto &finding = *summary.getArray("findings")->front().getAsObject();
  std::string id = finding.getString("id")->str();
  std::string repro = finding.getString("repro")->str();
  std::string folder = path("out/findings/" + id);

  EXPECT_EQ(tilefuzz({"run", id, "--out", path("out")}).status, 1);
  EXPECT_EQ(tilefuzz({"run", folder, "--expect", folder}).status, 1);
  EXPECT_EQ(tilefuzz({"run", repro, "--expect", folder}).status, 0);
  EXPECT_EQ(tilefuzz({"run", smallCase, "--fault", "fp8-widen-fatal",
                      "--expect", folder})
                .status,
            125);
}

TEST_F(CommandLine, MutantsOfAPassingCaseReachAFaultBesideIt) {
  std::string text = readFile(smallCase);
  std::string_view mode = " rounding(nearest)";
  for (size_t at = 0; (at = text.find(mode)) != std::string::npos;)
    text.erase(at, mode.size());
  writeFile(path("cases/mine.tile"), text);
  ASSERT_EQ(
      tilefuzz({"run", path("cases/mine.tile"), "--fault", "fp8-widen-fatal"})
          .status,
      0);

  Output campaign =
      tilefuzz({"fuzz", "--from", path("cases"), "--count", "40", "--seed", "1",
                "--device", "emulator", "--fault", "fp8-widen-fatal", "--json",
                "--out", path("out")});
  llvm::json::Object summary = campaign.json();
  ASSERT_EQ(summary.getArray("findings")->size(), 1U);
  const auto &finding = *summary.getArray("findings")->front().getAsObject();
  EXPECT_EQ(finding.getString("verdict"), "crash");
  EXPECT_EQ(tilefuzz({"gen", "--from", path("cases"), "--seed",
                      finding.getString("seed")->str()})
                .out,
            readFile(path("out/findings/" + finding.getString("id")->str() +
                          "/original.tile")));
}

} // namespace
} // namespace tilefuzz::harness
