// A campaign's folder across nights, shards and a user's marks.

#include "harness/cli/test/Nights.h"
#include "harness/workers/Process.h"

#include <fmt/format.h>

#include <thread>

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Asserts on a cast, in the pass that its release calls `pass`.
std::string release(const std::string &number, const std::string &pass) {
  return scriptedAdapter(
      R"(echo '{"type": "stage", "stage": "opt", "pass": ")" + pass +
          R"("}'; case $request in *"= cast "*) refuse assert boom;; *) accept;; esac)",
      fmt::format(R"("release": "{}")", number));
}

const std::string twoBugs = scriptedAdapter(
    R"(case $request in *"= dot "*) refuse crash bang;; *"= cast "*) refuse assert boom;; *) accept;; esac)");

TEST_F(Nights, AFindingIsNewThenKnownThenFixedThenBack) {
  for (const auto &[target, status, state] : {std::tuple{bad, 1, "new"},
                                              {bad, 0, "known"},
                                              {refusing, 3, "known"},
                                              {good, 0, "fixed"},
                                              {bad, 1, "back"},
                                              {bad, 0, "known"}}) {
    EXPECT_EQ(fuzz(target).status, status) << state;
    EXPECT_THAT(listed("state"), ElementsAre(state));
  }
}

TEST_F(Nights, AFindingThatCannotBeRetriedIsNotNewTwice) {
  fuzz(bad);
  fuzz(refusing);
  EXPECT_THAT(listed("state"), ElementsAre("known"));
}

TEST_F(Nights, AnAssertionIsFixedOnceItsReproCompilesThoughItCannotBeRun) {
  fuzz(bad);
  std::string notEmulated = scriptedAdapter(
      R"(accept | sed 's/"ptx": "/&.version 8.0 .target sm_90 .address_size 64 )"
      R"(.entry k() .reqnctapercluster 2 { ret; }/')");
  tilefuzz({"fuzz", "--count", "1", "--device", "emulator", "--target",
            notEmulated, "--out", out});
  EXPECT_THAT(listed("state"), ElementsAre("fixed"));
}

TEST_F(Nights, AFindingKeepsItsIdWhenItsPassIsRenamed) {
  fuzz(release("1.0", "fold"));
  Words ids = listed("id");
  EXPECT_EQ(fuzz(release("2.0", "simplify")).status, 0);
  EXPECT_EQ(listed("id"), ids);
  EXPECT_THAT(listed("blame"), ElementsAre("opt/simplify"));
  EXPECT_THAT(listed("first_seen.version"), ElementsAre("1.0"));
  EXPECT_THAT(listed("last_seen.version"), ElementsAre("2.0"));
}

TEST_F(Nights, ACommittedFileMakesAFindingKnownInAFreshFolder) {
  fuzz(bad);
  std::string known = path("known.txt");
  std::string link = "https://example.org/issues/1#top";
  ASSERT_EQ(
      findings({"mark", listed("id").at(0), "--link", link, "--known", known})
          .status,
      0);
  out = path("fresh");
  EXPECT_EQ(fuzz(bad, {"--known", known}).status, 0);
  EXPECT_THAT(listed("link"), ElementsAre(link));
  EXPECT_EQ(fuzz(twoBugs, {"--known", known}).status, 1);
  EXPECT_EQ(fuzz(bad, {"--known", path("missing.txt")}).status, 2);
}

TEST_F(Nights, JoinedFindingsCountAsOneUntilTheyAreSplit) {
  fuzz(twoBugs);
  Words ids = listed("id");
  Words hits = listed("hits");
  ASSERT_EQ(ids.size(), 2U);
  EXPECT_EQ(findings({"join", ids[0], ids[1]}).status, 0);
  EXPECT_THAT(listed("hits"), ElementsAre(std::to_string(std::stoi(hits[0]) +
                                                         std::stoi(hits[1]))));
  fuzz(twoBugs);
  EXPECT_THAT(listed("id"), ElementsAre(ids[0]));
  EXPECT_EQ(findings({"split", ids[1]}).status, 0);
  EXPECT_THAT(listed("id"), testing::UnorderedElementsAreArray(ids));
}

TEST_F(Nights, ADuplicateCanBeSplitOff) {
  fuzz(bad);
  std::string id = listed("id").at(0);
  std::string duplicate =
      listDirectory(out + "/findings/" + id + "/duplicates").at(0);
  Output split =
      findings({"split", id, duplicate, "--target", bad, "--device", "none"});
  EXPECT_EQ(split.status, 0) << split.err;
  EXPECT_THAT(listed("id"), ElementsAre(id, id + "-2"));
}

TEST_F(Nights, APromotedFindingFailsTheCorpusOnceItIsFixed) {
  fuzz(release("1.0", "fold"));
  ASSERT_EQ(
      findings({"promote", listed("id").at(0), "--corpus", path("corpus")})
          .status,
      0);
  auto check = [&](const std::string &target) {
    return tilefuzz(
        {"check", path("corpus"), "--device", "none", "--target", target});
  };
  EXPECT_EQ(check(release("1.0", "fold")).status, 0);
  Output other = check(release("1.0", "hoist"));
  EXPECT_EQ(other.status, 1);
  EXPECT_THAT(other.out, HasSubstr("not the expected error"));
  EXPECT_THAT(check(scriptedAdapter("accept", R"("release": "1.0")")).out,
              HasSubstr("pass (compile-only), but assert was expected"));
}

TEST_F(Nights, MergingJoinsDuplicatesAndCanBeRepeated) {
  int hits = 0;
  auto night = [&] {
    for (const char *shard : {"0", "1"}) {
      out = path(shard);
      fuzz(bad, {"--shard", shard + std::string("/2")});
    }
  };
  auto merge = [&] {
    out = path("all");
    return tilefuzz({"merge", path("0"), path("1"), "--out", out}).status;
  };
  night();
  for (const char *shard : {"0", "1"}) {
    out = path(shard);
    hits += std::stoi(listed("hits").at(0));
  }
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_EQ(merge(), 1);
    EXPECT_THAT(listed("hits"), ElementsAre(std::to_string(hits)));
    EXPECT_EQ(programs(), 16);
  }
  night();
  EXPECT_EQ(merge(), 0);
  EXPECT_THAT(listed("state"), ElementsAre("known"));
}

TEST_F(Nights, AKilledRunLeavesItsFindingsNewAndItsFolderFree) {
  {
    Process running({{binaryDirectory() / "tilefuzz", "fuzz", "--device",
                      "none", "-j1", "--target", bad, "--out", out}});
    for (int polls = 0;
         findings({"list"}).out.find("boom") == std::string::npos; ++polls) {
      ASSERT_TRUE(polls < 3000 && !running.ending()) << "no finding came";
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    Output second = fuzz(bad);
    EXPECT_EQ(second.status, 3);
    EXPECT_THAT(second.err, HasSubstr("another campaign is running"));
  }
  EXPECT_EQ(fuzz(bad).status, 1);
  EXPECT_THAT(listed("state"), ElementsAre("new"));
}

TEST_F(Nights, ADatabaseFromANewerReleaseIsLeftAsItIs) {
  fuzz(good);
  // SQLite keeps the user's version in bytes 60 to 63 of its header.
  std::string newer = readFile(out + "/campaign.db");
  newer[63] = 99;
  writeFile(out + "/campaign.db", newer);
  Output run = fuzz(good);
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("use a newer tilefuzz"));
  EXPECT_EQ(readFile(out + "/campaign.db"), newer);
}

} // namespace
} // namespace tilefuzz::harness
