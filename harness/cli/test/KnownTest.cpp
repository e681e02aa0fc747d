// A known finding takes a failure only on evidence.

#include "harness/cli/test/Nights.h"

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Known : public Nights {
protected:
  std::string file = path("known.txt");

  void markAll() const {
    for (const std::string &id : listed("id"))
      ASSERT_EQ(findings({"mark", id, "--known", file}).status, 0);
  }
  /// With the fault `name`, on its case and one mutant of that.
  Output night(const std::string &name) const {
    return tilefuzz({"fuzz", "-j1", "--count", "1", "--seed", "1", "--device",
                     "emulator", "--target", withBug(name), "--out", out,
                     "--from", "compiler/test/faults/" + name + ".tile"});
  }
};

TEST_F(Known, ABugThatReplacesAKnownOneIsNewAndTheOldReproStays) {
  night("wait-dropped");
  std::string id = listed("id").at(0);
  findings({"mark", id});
  std::string repro = out + "/findings/" + id + "/minimal.tile";
  std::string before = readFile(repro);
  EXPECT_EQ(night("wait-off-by-one").status, 1);
  EXPECT_THAT(listed("state"), UnorderedElementsAre("fixed", "new"));
  EXPECT_EQ(readFile(repro), before);
}

TEST_F(Known, TheSameErrorOnAnotherProgramIsNewOnceTheReproPasses) {
  fuzz(bad);
  markAll();
  std::string elsewhere = badOn(R"(*"= dot "*)");
  EXPECT_EQ(fuzz(elsewhere, {"--known", file}).status, 1);
  EXPECT_THAT(listed("state"), UnorderedElementsAre("fixed", "new"));
  out = path("fresh");
  EXPECT_EQ(fuzz(elsewhere, {"--known", file}).status, 1);
}

TEST_F(Known, AnotherErrorOnTheSameReproIsNew) {
  fuzz(bad);
  Output next = fuzz(scriptedAdapter(
      R"(case $request in *"= cast "*) refuse assert other;; *) accept;; esac)"));
  EXPECT_EQ(next.status, 1);
  EXPECT_THAT(next.err, HasSubstr("fails in another way"));
}

TEST_F(Known, AMarkedFindingThatWasFixedIsBackEvenInAFolderThatNeverSawIt) {
  fuzz(bad);
  markAll();
  for (const std::string &folder : {out, path("fresh")}) {
    out = folder;
    EXPECT_EQ(fuzz(good, {"--known", file}).status, 0);
    EXPECT_EQ(fuzz(bad, {"--known", file}).status, 1);
    EXPECT_THAT(listed("state"), ElementsAre("back"));
    EXPECT_EQ(fuzz(bad, {"--known", file}).status, 0);
  }
}

TEST_F(Known, AMergeDoesNotTakeANewBugForOneThatAShardHasSeenFixed) {
  auto merge = [&] {
    return tilefuzz({"merge", out, "--out", path("all")}).status;
  };
  night("wait-dropped");
  EXPECT_EQ(merge(), 1);
  night("prefetch-past-end");
  EXPECT_EQ(merge(), 1);
  out = path("all");
  EXPECT_THAT(listed("state"), UnorderedElementsAre("fixed", "new"));
}

TEST_F(Known, AMergeOfFreshFoldersTellsOneErrorOnUnlikeProgramsApart) {
  int nights = 0;
  auto merged = [&](const std::string &target) {
    out = path(std::to_string(++nights));
    fuzz(target);
    return tilefuzz({"merge", out, "--out", path("all")}).status;
  };
  EXPECT_EQ(merged(bad), 1);
  EXPECT_EQ(merged(bad), 0);
  EXPECT_EQ(merged(badOn(R"(*"= dot "*)")), 1);
}

TEST_F(Known, ABugAtAnotherDepthIsNewBesideAKnownOne) {
  night("wait-off-by-one");
  markAll();
  EXPECT_EQ(tilefuzz({"fuzz", "-j1", "--count", "0", "--device", "emulator",
                      "--fault", "wait-off-by-one", "--fault", "wait-dropped",
                      "--known", file, "--out", path("fresh"), "--from",
                      "compiler/test/faults/wait-dropped.tile"})
                .status,
            1);
}

TEST_F(Known, AnotherWrongValueOfTheSameSumIsAnotherBug) {
  std::string sum = "compiler/test/faults/int8-accumulator-dropped.tile";
  for (const char *bug : {"int8-accumulator-dropped", "int8-operand-unsigned"})
    EXPECT_EQ(tilefuzz({"fuzz", "-j1", "--count", "0", "--device", "emulator",
                        "--target", withBug(bug), "--out", out, "--from", sum})
                  .status,
              1);
  EXPECT_THAT(listed("id"), testing::SizeIs(2));
}

TEST_F(Known, AReproThatPassesWhileItsOriginalFailsIsNoFix) {
  fuzz(bad);
  writeFile(out + "/findings/" + listed("id").at(0) + "/minimal.tile",
            "tile 1\n");
  EXPECT_EQ(tilefuzz({"fuzz", "--count", "0", "--device", "none", "--target",
                      bad, "--out", out})
                .status,
            1);
}

TEST_F(Known, ASilentExitOnOtherProgramsIsNew) {
  auto exitsOn = [](const std::string &pattern) {
    return scriptedAdapter("case $request in " + pattern +
                           ") exit 1;; *) accept;; esac");
  };
  fuzz(exitsOn(R"(*"= dot "*)"));
  markAll();
  EXPECT_EQ(
      fuzz(exitsOn(R"(*"= dot "*|*"= cast "*)"), {"--known", file}).status, 1);
}

TEST_F(Known, ARepeatThatAwaitsItsAuditIsNotYetKnown) {
  night("wait-dropped");
  markAll();
  Words again = {"fuzz",     "-j1",      "--count",  "0",
                 "--device", "emulator", "--target", withBug("wait-dropped"),
                 "--out",    out,        "--known",  file};
  Words hasty = again;
  llvm::append_range(hasty, Words{"--no-minimize", "--from",
                                  "compiler/test/faults/wait-dropped.tile"});
  EXPECT_THAT(tilefuzz(hasty).out, testing::HasSubstr("awaiting triage"));
  EXPECT_THAT(tilefuzz(again).out,
              testing::Not(testing::HasSubstr("awaiting triage")));
  EXPECT_THAT(listed("state"), testing::SizeIs(1));
}

TEST_F(Known, ShardsThatShareAKnownFileMergeIntoItsFindings) {
  fuzz(bad);
  markAll();
  for (const char *shard : {"0", "1"}) {
    out = path(shard);
    fuzz(bad, {"--known", file, "--shard", shard + std::string("/2")});
  }
  out = path("all");
  EXPECT_EQ(
      tilefuzz({"merge", path("0"), path("1"), "--out", out, "--known", file})
          .status,
      0);
  EXPECT_THAT(listed("state"), ElementsAre("known"));
}

TEST_F(Known, TheFileIsFoundInAMovedCheckoutAndRememberedWithoutIt) {
  file = path("old/known.txt");
  fuzz(bad);
  markAll();
  out = path("old/campaign");
  fuzz(bad, {"--known", file});
  fs::rename(path("old"), path("new"));
  out = path("new/campaign");
  EXPECT_THAT(findings({"mark", listed("id").at(0)}).out,
              HasSubstr("new/known.txt"));

  fs::rename(out, path("artifact"));
  out = path("artifact");
  EXPECT_THAT(listed("state"), ElementsAre("known"));
  EXPECT_THAT(findings({"list"}).err, HasSubstr("is gone"));
  EXPECT_EQ(tilefuzz({"fuzz", "--count", "0", "--device", "none", "--target",
                      bad, "--out", out})
                .status,
            0);
  EXPECT_EQ(findings({"mark", listed("id").at(0)}).status, 2);
  EXPECT_FALSE(fs::exists(path("old")));
}

} // namespace
} // namespace tilefuzz::harness
