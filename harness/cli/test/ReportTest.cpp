// `tilefuzz report` on the folders that campaigns leave.

#include "harness/cli/test/CommandLine.h"
#include "harness/store/FindingFolder.h"
#include "harness/targets/Registry.h"
#include "harness/triage/Dossier.h"
#include "program/Text.h"

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public CommandLine {
protected:
  /// Leaves one mismatch in the folder `out`, and gives that finding's folder.
  fs::path saveMismatch() const {
    Rig rig =
        openRig(RigChoice{{"builtin", 90, {"where-inf-finite"}}, "emulator"});
    program::Program program =
        program::parseFile("corpus/field/masked-where-inf-dot.tile");
    Dossier dossier =
        Dossier::waiting(rig, {program, rig.run(program)}, "wrong", "");
    dossier.stored.finding.id = "mismatch-1";
    FindingFolder folder(path("out"), "mismatch-1");
    folder.saveCase(rig, program, dossier.smallest, dossier.files);
    folder.saveRecord(dossier.stored);
    return folder.repro().parent_path();
  }

  std::string pageOf(const fs::path &finding) const {
    return readFile(path("out/report/findings/") + finding.filename().string() +
                    ".html");
  }
};

TEST_F(Report, AMismatchGetsAPictureAndACommandThatShowsItAgain) {
  fs::path finding = saveMismatch();
  Output output = tilefuzz({"report", path("out"), "--json"});
  ASSERT_EQ(output.status, 0) << output.err;
  EXPECT_EQ(output.out, readFile(path("out/report/report.json")));
  llvm::json::Object report = output.json();
  EXPECT_THAT(readFile(path("out/report/junit.xml")), HasSubstr("<failure"));
  EXPECT_THAT(readFile(path("out/report/summary.md")),
              HasSubstr("1 new finding"));
  EXPECT_THAT(pageOf(finding), HasSubstr(R"(<path class="wrong")"));

  std::string rerun = report.getArray("findings")
                          ->front()
                          .getAsObject()
                          ->getString("rerun")
                          ->str();
  // The shell's first argument is the built program.
  Output again =
      tilefuzz({}, {"sh", "-c", R"(tilefuzz() { "$0" "$@"; }; )" + rerun});
  EXPECT_EQ(again.status, 1) << again.err;
  EXPECT_THAT(again.out, HasSubstr("mismatch"));
}

TEST_F(Report, ACampaignsCountsAndErrorsReachItsReportOnce) {
  llvm::json::Object night =
      tilefuzz({"fuzz", "--profile", "dot", "--device", "emulator", "--seed",
                "1", "--count", "8", "--json", "--out", path("out")})
          .json();
  llvm::json::Object report = tilefuzz({"report", path("out"), path("out/."),
                                        "--json", "--out", path("pages")})
                                  .json();
  EXPECT_EQ(report.getInteger("programs"), 8);
  EXPECT_FALSE(report.getObject("errors")->empty());
  EXPECT_TRUE(report["errors"] == night["errors"]);
  EXPECT_TRUE(report["features"] == night["features"]);
  EXPECT_THAT(readFile(path("pages/index.html")), HasSubstr("No new findings"));
}

TEST_F(Report, MergedShardsAreOneNight) {
  for (std::string shard : {"0", "1"})
    tilefuzz({"fuzz", "--device", "none", "--seed", "1", "--count", "1",
              "--shard", shard + "/2", "--out", path(shard)});
  tilefuzz({"merge", path("0"), path("1"), "--out", path("out")});
  llvm::json::Object report =
      tilefuzz({"report", path("out"), "--json"}).json();
  EXPECT_EQ(report.getInteger("programs"), 2);
  EXPECT_EQ(report.getArray("nights")->size(), 1U);
}

TEST_F(Report, ADamagedFolderIsStillReportedAndOnlyStalePagesAreRemoved) {
  fs::path finding = saveMismatch();
  ASSERT_EQ(tilefuzz({"report", path("out")}).status, 0);
  writeFile(path("out/report/findings/gone.html"), pageOf(finding));
  writeFile(path("out/report/findings/notes.html"), "<p>Mine</p>");
  writeFile(finding / "wrong-elements.json", "{");
  writeFile(path("elsewhere"), "a text outside the finding");
  fs::create_symlink(path("elsewhere"), finding / "kernel.py");

  Output output = tilefuzz({"report", path("out")});
  EXPECT_EQ(output.status, 0);
  EXPECT_THAT(output.err, HasSubstr("wrong-elements.json: not JSON"));
  EXPECT_THAT(pageOf(finding), Not(HasSubstr("a text outside the finding")));
  EXPECT_FALSE(fs::exists(path("out/report/findings/gone.html")));
  EXPECT_TRUE(fs::exists(path("out/report/findings/notes.html")));
}

TEST_F(Report, AFolderWithNoCampaignIsRefused) {
  Output output =
      tilefuzz({"report", path("nothing"), "--out", path("report")});
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.err, HasSubstr("no campaign"));
  EXPECT_FALSE(fs::exists(path("report")));
}

} // namespace
} // namespace tilefuzz::harness
