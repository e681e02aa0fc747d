// Saved Artifacts.

#include "harness/cli/test/CommandLine.h"
#include "harness/run/SavedArtifact.h"

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;

class Replay : public CommandLine {
protected:
  /// With no toolkit, and so no compiler.
  Output replay(const std::string &what) const {
    return tilefuzz({"replay", what, "--device", "emulator"},
                    {"TILEFUZZ_CUDA=/no/such"});
  }
};

TEST_F(Replay, ACampaignsArtifactsRunWithoutTheirCompiler) {
  tilefuzz({"fuzz", "--count", "5", "--seed", "2", "--device", "none",
            "--save-artifacts", "--out", path("out")});
  Output run = replay(path("out"));
  EXPECT_EQ(run.out, "5 passed, 0 failed, 0 skipped\n") << run.err;
}

TEST_F(Replay, TheEmulatorWritesTheBitsThatHopperGpusDid) {
  Output run =
      tilefuzz({"replay", "corpus/recorded", "--device", "emulator", "--json"});
  EXPECT_EQ(run.status, 0) << run.err;
  llvm::json::Object result = run.json();
  for (const llvm::json::Value &each : *result.getArray("cases"))
    EXPECT_EQ(each.getAsObject()->getBoolean("matches_recording"), true)
        << each.getAsObject()->getString("file")->str();
}

TEST_F(Replay, AWrongResultStaysWrong) {
  tilefuzz({"compile", "corpus/field/masked-where-inf-dot.tile", "--fault",
            "where-inf-finite", "--emit", "artifact", "-o",
            path("a.artifact.json")});
  Output run = replay(path("a.artifact.json"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("mismatch"));
}

TEST_F(Replay, AFindingThatWasReducedOnTheEmulatorBringsItsCubin) {
  writeFile(path("cases/a.tile"),
            readFile("corpus/field/masked-where-inf-dot.tile"));
  tilefuzz({"fuzz", "--from", path("cases"), "--count", "1", "--seed", "1",
            "--fault", "where-inf-finite", "--device", "emulator", "--out",
            path("out")});
  auto findings = listDirectory(path("out/findings"));
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(
      SavedArtifact::load(findings[0] / "minimal.artifact.json").artifact.cubin,
      testing::Not(testing::IsEmpty()));
}

TEST_F(Replay, AFileFromANewerReleaseIsRefused) {
  writeFile(path("a.artifact.json"),
            R"({"format": "tilefuzz-artifact", "version": 99})");
  Output run = replay(path(""));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("use a newer tilefuzz"));
}

} // namespace
} // namespace tilefuzz::harness
