// No command looks clean after a failure, or after a run that checked too
// little.

#include "harness/cli/test/Nights.h"

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;
using testing::Not;

class Outcomes : public Nights {
protected:
  /// Sends `signal` to the campaign as it compiles its third program, once the
  /// adapter has been given its process id in $CAMPAIGN.
  Output fuzzUntil(const std::string &signal, Words options) const {
    Words words = {"fuzz",
                   "-j1",
                   "--seed",
                   "1",
                   "--device",
                   "none",
                   "--out",
                   out,
                   "--target",
                   scriptedAdapter("n=$((n + 1)); [ $n != 3 ] || kill -" +
                                   signal + " $CAMPAIGN; accept")};
    llvm::append_range(words, options);
    return tilefuzz(words, {"--default-signal", "sh", "-c",
                            R"(CAMPAIGN=$$ exec "$0" "$@")"});
  }
};

TEST_F(Outcomes, AGoodNightIsCleanEverywhereAndCompilingIsCalledThat) {
  Output night = fuzz(good);
  EXPECT_EQ(night.status, 0);
  EXPECT_THAT(night.out,
              HasSubstr("Result: clean (8 compiled (compile-only), 0 "
                        "failed, 0 not checked)"));
  EXPECT_THAT(readFile(out + "/summary.json"),
              HasSubstr(R"("status": "clean")"));
  EXPECT_EQ(tilefuzz({"merge", out, "--out", path("all")}).status, 0);
  tilefuzz({"report", path("all")});
  EXPECT_THAT(readFile(path("all/report/junit.xml")),
              Not(HasSubstr("<failure")));
}

TEST_F(Outcomes, ANightInWhichAllFailsIsNotCleanOnceThatIsKnown) {
  std::string broken = scriptedAdapter("refuse compile-error ImportError");
  EXPECT_EQ(fuzz(broken).status, 1);
  EXPECT_EQ(fuzz(broken).status, 3);
  expectEverywhere("No program passed.", 1);
}

TEST_F(Outcomes, ANightThatIsMostlyUnsupportedSaysWhy) {
  Output night = fuzz(scriptedAdapter(
      "n=$((n + 1)); [ $n = 1 ] && accept || refuse unsupported later"));
  EXPECT_EQ(night.status, 3);
  EXPECT_THAT(night.out, HasSubstr("7 unsupported: later"));
  expectEverywhere("Most programs were not checked", 3);
}

TEST_F(Outcomes, ACrashThatNoFreshWorkerRepeatsFailsTheNightAndACheck) {
  std::string stale =
      scriptedAdapter("n=$((n + 1)); [ $n != 3 ] || kill -SEGV $$; accept");
  EXPECT_EQ(fuzz(stale).status, 1);
  expectEverywhere("did not reproduce in a fresh worker", 1);
  Output check = tilefuzz({"check", smallCase, smallCase, smallCase, "-j1",
                           "--device", "none", "--target", stale});
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, HasSubstr("in no fresh one"));
}

TEST_F(Outcomes, ALostCapabilityReachesTheMerge) {
  fuzz(good);
  EXPECT_EQ(fuzz(scriptedAdapter("accept", R"("unsupported": {"f64": "gone"})"))
                .status,
            1);
  expectEverywhere("has lost f64", 1);
}

TEST_F(Outcomes, ARunThatASignalCutsShortIsIncompleteUntilItIsResumed) {
  for (const char *signal : {"TERM", "HUP"}) {
    out = path(signal);
    Output stopped = fuzzUntil(signal, {"--count", "100000"});
    EXPECT_EQ(stopped.status, 3);
    expectEverywhere("stopped by a signal", 3);
    EXPECT_EQ(fuzz(good).status, 0);
  }
}

TEST_F(Outcomes, ASignalIsTheEndOfARunThatHasNoOtherUnlessItIsAShard) {
  EXPECT_EQ(fuzzUntil("TERM", {}).status, 0);
  EXPECT_EQ(fuzzUntil("TERM", {"--shard", "0/2"}).status, 3);
}

TEST_F(Outcomes, AKilledRunLeavesNoCleanSummary) {
  fuzz(good);
  fuzzUntil("KILL", {});
  EXPECT_THAT(readFile(out + "/summary.json"),
              HasSubstr(R"("status": "incomplete")"));
  expectEverywhere("has not finished", 3);
}

TEST_F(Outcomes, FailuresInTheBacklogCountWithoutTheFindingThatStandsForThem) {
  Words night = {
      "fuzz",     "--count",  "0",     "--fault", "negate-by-subtraction",
      "--device", "emulator", "--out", out,       "--no-minimize"};
  Words first = night;
  first.insert(first.end(),
               {"--from", "compiler/test/faults/negate-by-subtraction.tile"});
  tilefuzz(first);
  // A run on another target leaves them where they are.
  fuzz(good);
  fs::remove_all(out + "/findings");
  expectEverywhere("1 confirmed failure awaiting triage", 1);
}

TEST_F(Outcomes, AShardThatNeverRanIsMissingUntilItComes) {
  auto merge = [&](Words words) {
    words.insert(words.begin(), {"merge", "--out", path("all"), "--shards", "2",
                                 "--seed", "1"});
    return tilefuzz(words);
  };
  fuzz(good, {"--shard", "0/2"});
  EXPECT_EQ(merge({out}).status, 3);
  EXPECT_THAT(tilefuzz({"report", path("all")}).out,
              HasSubstr("shard 1: It did not run."));
  out = path("late");
  fuzz(good, {"--shard", "1/2"});
  Output whole = merge({out});
  EXPECT_EQ(whole.status, 0);
  EXPECT_THAT(whole.out, HasSubstr("16 compiled"));
}

TEST_F(Outcomes, AShardsRunOfAnEarlierNightDoesNotStandInForTonights) {
  auto night = [&](const Words &shards) {
    for (const std::string &shard : shards) {
      out = path(shard);
      fuzz(good, {"--shard", shard + "/2"});
    }
    return tilefuzz({"merge", path("0"), path("1"), "--out", path("all"),
                     "--shards", "2", "--seed", "1"})
        .status;
  };
  EXPECT_EQ(night({"0", "1"}), 0);
  EXPECT_EQ(night({}), 0);
  EXPECT_EQ(night({"0"}), 3);
  EXPECT_EQ(night({}), 3);
  EXPECT_EQ(night({"0", "1"}), 0);
}

TEST_F(Outcomes, CheckLooksIntoALinkedFolder) {
  writeFile(path("real/CASE.TILE"), readFile(smallCase));
  fs::create_directory(path("corpus"));
  fs::create_directory_symlink(path("real"), path("corpus/linked"));
  EXPECT_THAT(tilefuzz({"check", path("corpus"), "--device", "emulator"}).out,
              HasSubstr("1 passed"));
}

TEST_F(Outcomes, BisectCallsNothingGoodThatNeverRan) {
  EXPECT_EQ(tilefuzz({"bisect", smallCase, "--target", good, "--target", good,
                      "--arch", "sm_70"})
                .status,
            3);
}

TEST_F(Outcomes, AShardThatComesAfterALaterNightIsStillJudged) {
  auto merge = [&](const char *seed, const char *shards) {
    return tilefuzz({"merge", out, "--out", path("all"), "--shards", shards,
                     "--seed", seed})
        .status;
  };
  fuzz(good, {"--shard", "0/2"});
  EXPECT_EQ(merge("1", "2"), 3);
  out = path("next");
  tilefuzz({"fuzz", "--count", "2", "--seed", "2", "--device", "none",
            "--target", good, "--out", out});
  EXPECT_EQ(merge("2", "1"), 0);
  out = path("late");
  fuzz(bad, {"--shard", "1/2"});
  EXPECT_EQ(merge("1", "2"), 1);
}

TEST_F(Outcomes, ARunThatCannotStartLeavesNoCleanResultsBehind) {
  EXPECT_EQ(fuzz(good).status, 0);
  EXPECT_EQ(fuzz("exec:false").status, 3);
  expectEverywhere("The run has not finished", 3);
  EXPECT_EQ(fuzz(good).status, 0);

  auto check = [&](const std::string &target) {
    tilefuzz({"check", smallCase, "--device", "none", "--target", target,
              "--junit", path("junit.xml")});
    return readFile(path("junit.xml"));
  };
  EXPECT_THAT(check(good), HasSubstr("<testcase"));
  EXPECT_EQ(check("exec:false"), "");
}

TEST_F(Outcomes, WhatASecondTargetOrAnOldReproLeavesUncheckedCounts) {
  Output both = fuzz(good, {"--also", refusing});
  EXPECT_EQ(both.status, 3);
  EXPECT_THAT(both.out, HasSubstr("8 not checked"));
  out = path("again");
  EXPECT_EQ(tilefuzz({"fuzz", "--count", "0", "--from", smallCase, "--device",
                      "none", "--target", refusing, "--out", out})
                .status,
            3);
}

TEST_F(Outcomes, ADamagedFindingIsAnErrorAndNeverNoFindings) {
  int index = 0;
  for (auto damage : std::initializer_list<void (*)(const fs::path &)>{
           [](const fs::path &at) { writeFile(at / "finding.json", ""); },
           [](const fs::path &at) { fs::remove(at / "finding.json"); },
           [](const fs::path &at) { writeFile(at / "minimal.tile", "til"); },
           [](const fs::path &at) { fs::remove_all(at); }}) {
    out = path(std::to_string(index++));
    fuzz(bad);
    damage(listDirectory(out + "/findings").at(0));
    Output list = findings({"list"});
    EXPECT_EQ(list.status, 2);
    EXPECT_THAT(list.out, Not(HasSubstr("No findings")));
    EXPECT_EQ(tilefuzz({"report", out}).status, 2);
    expectEverywhere("its folder", 2);
  }
}

TEST_F(Outcomes, ABaselineExcusesOnlyItsOwnFailure) {
  auto status = [&](const std::string &target, const std::string &baseline) {
    fs::remove_all(out);
    return fuzz(target, {"--baseline", baseline, "--no-minimize"}).status;
  };
  std::string onDots = badOn(R"(*"= dot "*)");
  EXPECT_EQ(status(onDots, onDots), 0);
  EXPECT_EQ(status(onDots, good), 1);
  EXPECT_EQ(status(onDots, refusing), 1);
  EXPECT_EQ(status(onDots, scriptedAdapter("refuse assert other")), 1);
  EXPECT_EQ(
      status(
          scriptedAdapter(
              "n=$((n + 1)); [ $n = 1 ] && refuse unsupported now || accept"),
          good),
      1);
  EXPECT_TRUE(fs::exists(out + "/regressions/unsupported.tile"));
}

TEST_F(Outcomes, EverySummaryOfAGateNamesItsBaseline) {
  EXPECT_THAT(fuzz(bad, {"--baseline", good}).out,
              HasSubstr("against the baseline"));
  tilefuzz({"report", out});
  for (const char *file : {"summary.md", "index.html"})
    EXPECT_THAT(readFile(out + "/report/" + file),
                HasSubstr("against the baseline"));
}

TEST_F(Outcomes, AGateThatIsRunAgainInItsFolderFailsUntilTheBugIsMarked) {
  EXPECT_EQ(fuzz(bad, {"--baseline", good}).status, 1);
  EXPECT_EQ(fuzz(bad, {"--baseline", good}).status, 1);
  EXPECT_EQ(fuzz(bad, {"--baseline", bad}).status, 0);
  EXPECT_EQ(fuzz(bad, {"--baseline", good}).status, 1);
  findings({"mark", listed("id").at(0)});
  EXPECT_EQ(fuzz(bad, {"--baseline", good}).status, 0);
}

TEST_F(Outcomes, AFailureThatTheBaselineLacksIsNewThoughItsFindingsReproIsNot) {
  // It has the bug only on what is no generated program, such as the repro.
  std::string partly = scriptedAdapter(
      "case $request in *Generated*) accept;; *) refuse assert boom;; esac");
  std::string always = scriptedAdapter("refuse assert boom");
  ASSERT_EQ(fuzz(always).status, 1);
  fuzz(always, {"--baseline", always});
  ASSERT_THAT(listed("state"), testing::ElementsAre("known"));
  fuzz(always, {"--baseline", partly});
  EXPECT_THAT(listed("state"), testing::ElementsAre("new"));
}

TEST_F(Outcomes, ABaselineWithAnotherWrongResultExcusesNothing) {
  auto status = [&](const std::string &bug, const std::string &baseline) {
    fs::remove_all(out);
    return tilefuzz({"fuzz", "--count", "0", "--no-minimize", "--device",
                     "emulator", "--out", out, "--from",
                     "compiler/test/faults/" + bug + ".tile", "--target",
                     withBug(bug), "--baseline", withBug(baseline)})
        .status;
  };
  EXPECT_EQ(status("wait-dropped", "wait-dropped"), 0);
  EXPECT_EQ(status("wait-dropped", "prefetch-past-end"), 1);
  // These two spoil the same elements.
  EXPECT_EQ(status("int8-accumulator-dropped", "int8-operand-unsigned"), 1);
}

TEST_F(Outcomes, WhatNothingHereCanRunIsNotCheckedUnlessCompilingWasAskedFor) {
  for (auto [device, status] : {std::pair("auto", 3), {"none", 0}}) {
    Words options = {"--arch", "sm_70", "--device", device, "--target", good};
    for (Words words : {Words{"run", smallCase},
                        {"check", smallCase},
                        {"fuzz", "--count", "2", "--out", out}}) {
      llvm::append_range(words, options);
      Output output = tilefuzz(words);
      EXPECT_EQ(output.status, status) << output.out << output.err;
      EXPECT_THAT(output.out, HasSubstr("compile-only"));
    }
  }
  EXPECT_EQ(
      tilefuzz({"run", smallCase, "--device", "none", "--target", refusing})
          .status,
      3);
}

} // namespace
} // namespace tilefuzz::harness
