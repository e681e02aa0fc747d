// Campaigns that vary the set of passes, and the findings that need one off.

#include "harness/cli/test/CommandLine.h"
#include "harness/run/test/ScriptedAdapter.h"

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// It fails an assertion whenever the pass `tidy` is skipped.
const std::string needsTidy = scriptedAdapter(
    R"(case $request in *'"tidy"'*) refuse assert untidy;; *) accept;; esac)",
    R"("optional_passes": [{"pass": "fold"}, {"pass": "tidy"}, {"pass": "fuse"}])");

class PassSets : public CommandLine {
protected:
  Output onScript(std::vector<std::string> words) const {
    words.insert(words.end(), {"--target", needsTidy, "--device", "none"});
    return tilefuzz(words);
  }

  Output fuzz(std::vector<std::string> words = {}) const {
    words.insert(words.begin(),
                 {"fuzz", "--count", "30", "--seed", "1", "-j1", "--vary", "0",
                  "--without", "dot.large", "--json", "--out", path("out")});
    return onScript(words);
  }
};

TEST_F(PassSets, AFindingThatNeedsAPassOffKeepsThatAloneWhereverItGoes) {
  llvm::json::Object summary = fuzz().json();
  ASSERT_EQ(summary.getArray("findings")->size(), 1U);
  const auto &finding = *summary.getArray("findings")->front().getAsObject();
  EXPECT_EQ(*finding.getArray("skip"), llvm::json::Array{"tidy"});
  EXPECT_EQ(finding.getInteger("hits"),
            summary.getObject("skipped_passes")->getInteger("tidy"));
  EXPECT_GT(summary.getInteger("skipping_programs"),
            finding.getInteger("hits"));
  EXPECT_LT(summary.getInteger("skipping_programs"), 30);

  std::string repro = finding.getString("repro")->str();
  std::string folder = std::filesystem::path(repro).parent_path();
  EXPECT_THAT(readFile(repro), StartsWith("# skip-passes: tidy\ntile 1"));
  EXPECT_THAT(readFile(folder + "/report.md"), HasSubstr("skip-passes: tidy"));
  EXPECT_EQ(onScript({"run", repro}).status, 1);
  EXPECT_EQ(onScript({"run", folder}).status, 1);
  EXPECT_EQ(onScript({"findings", "verify-fix", folder}).status, 1);

  tilefuzz({"findings", "promote", folder, "--corpus", path("corpus")});
  Output check = onScript({"check", path("corpus"), "--json"});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr(R"("verdict": "assert")"));

  llvm::json::Object later = fuzz({"--all-passes"}).json();
  EXPECT_EQ(later.getInteger("skipping_programs"), 0);
  EXPECT_EQ(later.getObject("verdicts")->getInteger("pass"), 30);
  ASSERT_EQ(later.getArray("findings")->size(), 1U);
  EXPECT_EQ(later.getArray("findings")->front().getAsObject()->getString("id"),
            finding.getString("id"));
}

TEST_F(PassSets, TheBuiltinCompilerHeedsACasesLineAsItDoesTheOption) {
  writeFile(path("case.tile"),
            "# skip-passes: optimize, gone\n" + readFile(smallCase));
  std::string skipped = tilefuzz({"compile", path("case.tile")}).out;
  EXPECT_EQ(skipped,
            tilefuzz({"compile", smallCase, "--skip", "optimize"}).out);
  EXPECT_NE(skipped, tilefuzz({"compile", smallCase}).out);
  EXPECT_THAT(tilefuzz({"run", path("case.tile"), "--device", "none"}).err,
              HasSubstr(R"("gone", which the target builtin does not list)"));
}

TEST_F(PassSets, AMisspeltPassIsAnErrorWithTheRightNames) {
  Output run = onScript({"run", smallCase, "--skip", "tdiy"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("no optional pass named 'tdiy'; choose "
                                 "from fold, tidy, fuse"));
  EXPECT_EQ(tilefuzz({"compile", smallCase, "--skip", "optimise"}).status, 2);
}

TEST_F(PassSets, AnAdapterMayListItsPassesOnlyWithItsArtifacts) {
  auto skipping = [&](const std::string &pass, const std::string &onCompile) {
    return tilefuzz({"compile", smallCase, "--skip", pass, "--target",
                     scriptedAdapter(onCompile)});
  };
  const std::string listing =
      R"(accept | sed 's/}$/, "optional_passes": [{"pass": "fold"}]}/')";
  EXPECT_EQ(skipping("fold", listing).status, 0);
  EXPECT_THAT(skipping("flod", listing).err, HasSubstr("choose from fold"));
  EXPECT_THAT(skipping("fold", "accept").err, HasSubstr("it lists none"));
  Output broken = skipping("fold", "refuse assert always");
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err,
              HasSubstr("not known whether it has the passes fold"));
}

TEST_F(PassSets, AStoredFindingRunsThoughItsSetupSkipsAnUnknownPass) {
  writeFile(path("old/minimal.tile"), readFile(smallCase));
  writeFile(path("old/finding.json"), R"({
    "format": "tilefuzz-finding", "version": 1,
    "finding": {"id": "old", "verdict": "crash", "signature": "", "blame": "",
      "message": "", "hits": 1, "ops": 1, "minimized": true, "seed": ""},
    "setup": {"target": "builtin", "name": "builtin", "release": "",
      "identity": {}, "arch": "sm_90", "faults": ["fp8-widen-fatal"],
      "device": "none", "gpu": "", "skip": ["misspelt"]}})");
  Output run = tilefuzz({"run", path("old"), "--device", "none"});
  EXPECT_THAT(run.out, StartsWith("crash")) << run.err;
}

} // namespace
} // namespace tilefuzz::harness
