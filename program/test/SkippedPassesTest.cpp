// The line of a case that names its skipped passes, and how they are drawn.

#include "program/SkippedPasses.h"

#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

using testing::ElementsAre;

const std::string kernel =
    "tile 1\nbuffer out : i32[1]\none = const 1 : i32\nstore out, one\n";

TEST(SkippedPasses, AreReadFromAnyLineOfTheOpeningComment) {
  EXPECT_THAT(parse("# Mine.\n#  skip-passes:b,a  c\n" + kernel).skippedPasses,
              ElementsAre("a", "b", "c"));
  EXPECT_THAT(parse("# Not skip-passes: a\n" + kernel).skippedPasses,
              ElementsAre());
}

TEST(SkippedPasses, ReplaceTheEarlierOnesAndLeaveTheRestOfTheComment) {
  Program program = parse("# Mine.\n# skip-passes: a\n# More.\n" + kernel);
  program.skippedPasses = {"b", "c"};
  EXPECT_THAT(print(program), testing::StartsWith("# skip-passes: b, c\n"
                                                  "# Mine.\n# More.\ntile 1"));
  program.skippedPasses = {};
  EXPECT_EQ(program.description, "Mine.\nMore.");
}

TEST(SkippedPasses, HalfOfTheSeedsDrawNoneAndAQuarterOne) {
  const std::vector<std::string> passes = {"a", "b", "c", "d", "e"};
  std::array<int, 6> bySize = {};
  std::map<std::string, int> alone;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    PassSet drawn = drawSkippedPasses(seed, passes);
    ++bySize.at(drawn.size());
    if (drawn.size() == 1)
      ++alone[*drawn.begin()];
  }
  EXPECT_NEAR(bySize[0], 2000, 120);
  EXPECT_GT(bySize[5], 0);
  for (const std::string &pass : passes)
    EXPECT_NEAR(alone[pass], 200, 60) << pass;
}

} // namespace
} // namespace tilefuzz::program
