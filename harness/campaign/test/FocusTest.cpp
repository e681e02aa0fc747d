// Which lines a path, a diff or a pass stands for, and which were reached.

#include "harness/campaign/Focus.h"

#include "harness/campaign/LineTally.h"
#include "harness/campaign/Pool.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class FocusTest : public testing::Test {
protected:
  const LineTable table = {
      .files = {"lib/Passes/Fold.cpp", "lib/Passes/Pipeliner/Stages.cpp",
                "lib/Passes/Unfold.cpp", "lib/Shared.cpp"},
      .lines = {
          {0, 10}, {0, 11}, {0, 20}, {0, 40}, {1, 5}, {2, 7}, {3, 1}, {3, 2}}};
  const LinesReached compile = {
      .hits = {{0, 0}, {1, 0}, {5, 1}, {6, 0}, {7, 1}},
      .steps = {
          {"middle", "simplify"}, {"middle", "pipeline"}, {"middle", "cse"}}};
  ScratchDirectory folder;
  std::vector<std::string> notices;

  Focus focusOn(const std::string &name) {
    PassFiles passes(table);
    passes.add(compile);
    return findFocus(
        name, table, [&]() -> const PassFiles & { return passes; }, notices);
  }

  std::vector<std::string> linesOf(const std::string &name) {
    std::vector<std::string> places;
    for (uint32_t index : focusOn(name).lines)
      places.push_back(fmt::format(
          "{}:{}",
          std::filesystem::path(table.files[table.lines[index].file])
              .stem()
              .string(),
          table.lines[index].number));
    return places;
  }

  std::string saved(const std::string &diff) {
    writeFile(folder.path() / "change.diff", diff);
    return folder.path() / "change.diff";
  }
};

TEST_F(FocusTest, APathIsMatchedByWholeNamesFromItsEnd) {
  EXPECT_THAT(linesOf("Fold.cpp:11-20"), ElementsAre("Fold:11", "Fold:20"));
  EXPECT_THAT(linesOf("./lib/Passes/Fold.cpp:40"), ElementsAre("Fold:40"));
  EXPECT_THAT(linesOf("/home/me/src/lib/Passes/Unfold.cpp"),
              ElementsAre("Unfold:7"));
  EXPECT_THAT(linesOf("Passes/Pipeliner/"), ElementsAre("Stages:5"));
}

TEST_F(FocusTest, APassHasTheFilesThatItAloneRunsAndThoseNamedAfterIt) {
  EXPECT_THAT(linesOf("simplify"),
              ElementsAre("Fold:10", "Fold:11", "Fold:20", "Fold:40"));
  EXPECT_THAT(linesOf("middle/pipeline"), ElementsAre("Stages:5", "Unfold:7"));
}

TEST_F(FocusTest, ADiffHasTheLinesThatItAddsAndThoseAroundWhatItRemoves) {
  const std::string diff =
      R"(diff --git a/lib/Passes/Fold.cpp b/lib/Passes/Fold.cpp
--- a/lib/Passes/Fold.cpp
+++ b/lib/Passes/Fold.cpp
@@ -9,3 +9,3 @@ void fold() {
 nine
 ten
-old
+eleven
@@ -41,1 +40,0 @@
-gone
--- a/README.md
+++ b/README.md
@@ -1 +1 @@
-a
+b
)";
  EXPECT_THAT(linesOf(saved(diff)), ElementsAre("Fold:11", "Fold:40"));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("changed in README.md")));

  std::string pasted = "\xEF\xBB\xBF";
  for (char each : diff)
    pasted += each == '\n' ? "\r\n" : std::string(1, each);
  EXPECT_THAT(linesOf(saved(pasted)), ElementsAre("Fold:11", "Fold:40"));
}

TEST_F(FocusTest, WhatNamesNoLineIsAnError) {
  EXPECT_THAT([&] { focusOn("simplfy"); },
              ThrowsMessage<InputError>(HasSubstr("pipeline, simplify")));
  EXPECT_THAT([&] { focusOn("cse"); },
              ThrowsMessage<InputError>(HasSubstr("no measured file belongs")));
  EXPECT_THAT([&] { focusOn("Fold.cpp:12-19"); },
              ThrowsMessage<InputError>(HasSubstr("none of its lines")));
  EXPECT_THAT([&] { focusOn(saved("no diff")); },
              ThrowsMessage<InputError>(HasSubstr("neither a unified diff")));
}

TEST_F(FocusTest, TheTallyNamesWhatWasMissedAndKeepsWatchingTheFocus) {
  LineTally tally(table, {focusOn("Fold.cpp"), focusOn("Stages.cpp")});
  for (int64_t count = 1; count <= Pool::common; ++count)
    tally.add(compile, double(count), /*passed=*/true);
  reports::LineCoverage coverage;
  tally.copyTo(coverage);
  EXPECT_EQ(coverage.foci[0].reached, 2);
  EXPECT_EQ(coverage.foci[0].programs, Pool::common);
  EXPECT_THAT(coverage.foci[0].missed,
              ElementsAre("lib/Passes/Fold.cpp:20-40"));
  EXPECT_EQ(coverage.foci[1].programs, 0);
  EXPECT_EQ(coverage.files[0].pass, "simplify");
  EXPECT_EQ(coverage.files[3].pass, "");
  EXPECT_EQ(coverage.timeline.back().reached, 5);
  EXPECT_THAT(tally.watchlist().isWatched,
              ElementsAre(true, true, true, true, true, false, false, false));
}

} // namespace
} // namespace tilefuzz::harness
