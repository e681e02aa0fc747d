// Outputs and exit statuses of the commands.

#include "harness/cli/test/CommandLine.h"

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;

TEST_F(CommandLine, ACampaignOnTheBuiltinCompilerIsClean) {
  Output run = tilefuzz(
      {"fuzz", "--count", "60", "--seed", "1", "--json", "--out", path("out")});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  llvm::json::Object summary = run.json();
  EXPECT_EQ(summary.getInteger("programs"), 60);
  EXPECT_GE(summary.getObject("verdicts")->getInteger("pass"), 59);
  EXPECT_GT(summary.getObject("oracle")->getNumber("exact"), 0.5);
  EXPECT_GT(summary.getObject("features")->getInteger("dot"), 0);
  for (const char *stage : {"generate", "oracle", "compile", "assemble",
                            "execute", "triage", "other"})
    EXPECT_GE(summary.getObject("cpu_seconds")->getNumber(stage), 0.0) << stage;
  EXPECT_EQ(readFile(path("out/summary.json")), run.out);
}

TEST_F(CommandLine, SigtermEndsACampaignWithItsSummary) {
  Output run =
      tilefuzz({"fuzz", "--json", "--device", "none", "--out", path("out")},
               {"timeout", "--foreground", "--preserve-status", "4"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.json().getBoolean("interrupted"), true);
}

TEST_F(CommandLine, AGeneratedProgramIsRepeatableAndRuns) {
  ASSERT_EQ(tilefuzz({"gen", "--seed", "7", "-o", path("7.tile")}).status, 0);
  EXPECT_EQ(tilefuzz({"gen", "--seed", "7"}).out, readFile(path("7.tile")));
  EXPECT_EQ(tilefuzz({"run", path("7.tile")}).out, "pass\n");
}

TEST_F(CommandLine, ExplainSetsTheObservedErrorAgainstTheWorstCase) {
  const std::string attention = "corpus/field/bf16-chained-dot.tile";
  llvm::json::Object result =
      tilefuzz({"run", attention, "--explain", "--json"}).json();
  const llvm::json::Object *out =
      result.getArray("explain")->front().getAsObject();
  std::optional<double> observed =
      out->getObject("observed")->getNumber("largest");
  EXPECT_GT(observed, 0.0);
  EXPECT_LE(observed, out->getObject("worst")->getNumber("largest"));

  std::string text =
      tilefuzz({"run", attention, "--explain", "--device", "none"}).out;
  EXPECT_THAT(text, HasSubstr("narrow_p = cast"));
  EXPECT_THAT(text, testing::Not(HasSubstr("observed")));
}

TEST_F(CommandLine, CompileShowsEachForm) {
  const std::pair<const char *, const char *> forms[] = {{"tile", "tile.load"},
                                                         {"layout", "layout"},
                                                         {"llvm", "define"},
                                                         {"ptx", ".entry"},
                                                         {"cubin", "\x7F"
                                                                   "ELF"}};
  for (auto [form, mark] : forms)
    EXPECT_THAT(tilefuzz({"compile", smallCase, "--emit", form}).out,
                HasSubstr(mark));
}

TEST_F(CommandLine, AnUndefinedProgramIsInvalidAtItsLine) {
  writeFile(path("bad.tile"),
            "tile 1\nbuffer out : i32[1]\none = const 1 : i32\n"
            "p = addptr out, one\nstore p, one\n");
  Output run = tilefuzz({"run", path("bad.tile")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out, testing::StartsWith("invalid\n" + path("bad.tile:5:")));
}

TEST_F(CommandLine, BadUsageExitsWithTwoAndNamesTheCause) {
  const std::pair<std::vector<std::string>, const char *> cases[] = {
      {{}, "Usage"},
      {{"fuzz", "--time", "soon"}, "not a duration"},
      {{"fuzz", "--count", "-1"}, "not a whole number"},
      {{"fuzz", "--shard", "3/2"}, "not I/N"},
      {{"fuzz", "--arch", "hopper"}, "such as sm_90"},
      {{"fuzz", "--fault", "nope"}, "no planted fault named 'nope'"},
      {{"gen"}, "--seed"},
      {{"run", "missing.tile"}, "cannot read missing.tile"},
      {{"run", "LICENSE"}, "LICENSE:2:"},
      {{"check", "docs"}, "no .tile files"},
      {{"compile", smallCase, "--emit", "sass"}, "no form 'sass'"},
      {{"minimize", smallCase}, "no failure to minimize"}};
  for (const auto &[words, cause] : cases) {
    Output run = tilefuzz(words);
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(CommandLine, AMachineThatCannotDoItExitsWithThree) {
  Output noToolkit = tilefuzz({"run", smallCase}, {"TILEFUZZ_CUDA=/no/such"});
  EXPECT_EQ(noToolkit.status, 3);
  EXPECT_THAT(noToolkit.err,
              HasSubstr("ptxas and libdevice are not in /no/such"));
  EXPECT_EQ(tilefuzz({"doctor"}, {"TILEFUZZ_CUDA=/no/such"}).status, 3);
  EXPECT_EQ(
      tilefuzz({"run", smallCase, "--device", "gpu"}, {"CUDA_VISIBLE_DEVICES="})
          .status,
      3);
  EXPECT_EQ(tilefuzz({"fuzz", "--count", "1", "--out", "/proc/out"}).status, 3);
}

TEST_F(CommandLine, ABrokenGpuIsNotQuietlyReplacedByTheEmulator) {
  Output run = tilefuzz(
      {"run", smallCase},
      {"MOCK_GPU_IS_BROKEN=1",
       "LD_LIBRARY_PATH=" + (binaryDirectory() / "../test/mock").string()});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("pass --device emulator"));
}

TEST_F(CommandLine, AnAdapterThatStallsAtTheStartIsAnError) {
  Output run = tilefuzz({"run", smallCase, "--target", "exec:sleep 600"},
                        {"TILEFUZZ_START_TIMEOUT=2"});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("did not answer 'hello'"));
}

TEST_F(CommandLine, DoctorRunsAKernel) {
  Output run = tilefuzz({"doctor"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("a small kernel passes"));
}

TEST_F(CommandLine, CheckFailsOnAnUnmetExpectation) {
  writeFile(path("a.tile"), readFile(smallCase));
  writeFile(path("b.tile"),
            readFile(smallCase) + "expect crash target(builtin)\n");
  Output run = tilefuzz({"check", path(""), "--junit", path("junit.xml")});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("1 passed, 1 failed"));
  EXPECT_THAT(readFile(path("junit.xml")),
              HasSubstr("pass, but crash was expected"));
}

TEST_F(CommandLine, TheExampleAdapterWorks) {
  Output run = tilefuzz({"run", smallCase, "--target",
                         "exec:harness/targets/example/adapter.sh"});
  EXPECT_EQ(run.out, "pass\n") << run.err;
}

} // namespace
} // namespace tilefuzz::harness
