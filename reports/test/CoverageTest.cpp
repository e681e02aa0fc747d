// Line coverage in stored runs and in the report.

#include "reports/Coverage.h"

#include "reports/Digest.h"
#include "reports/html/Html.h"

#include <gmock/gmock.h>

namespace tilefuzz::reports {
namespace {

using testing::HasSubstr;

Campaign runOf(const std::string &build, std::vector<bool> isReached) {
  return {.coverage = {.build = build,
                       .files = {{"lib/<b>.cpp", "fold", std::move(isReached)},
                                 {"lib/Never.cpp", "", {false}}},
                       .timeline = {{1, 1}}}};
}

TEST(Coverage, KeepsEachLineThroughJson) {
  const std::vector<bool> lines = {true, false, false, true, false, true};
  llvm::json::Value stored = runOf("a", lines).coverage;
  LineCoverage read;
  llvm::json::Path::Root root;
  ASSERT_TRUE(fromJSON(stored, read, root));
  EXPECT_EQ(read.files.at(0).isReached, lines);
  EXPECT_EQ(stored.getAsObject()->getInteger("reached"), 3);
}

TEST(Coverage, ShardsOfOneBuildCountEachLineOnce) {
  auto reachedWith = [](const Campaign &other) {
    return totalOf(digest({{.runs = {runOf("a", {true, true, false})}},
                           {.runs = {other}}})
                       .tonight()
                       .coverage)
        .reached;
  };
  EXPECT_EQ(reachedWith(runOf("a", {false, true, true})), 3);
  EXPECT_EQ(reachedWith(runOf("b", {false, true, true})), 2);
}

TEST(Coverage, ThePageHasItByPassAndByFileAsText) {
  std::string page = overviewPage(digest({{.runs = {runOf("a", {true})}}}));
  EXPECT_THAT(page, HasSubstr("1 of 2 lines (50.0%)"));
  EXPECT_THAT(page, HasSubstr(">fold</td>"));
  EXPECT_THAT(page, HasSubstr("lib/&lt;b&gt;.cpp"));
}

} // namespace
} // namespace tilefuzz::reports
