// A case that keeps the IR that it was translated from.

#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

Program translated() {
  Program program = parse(R"(tile 1
launch grid(2)
buffer x : i32[8] = 1
scalar n : i32 = 16
at "k.py":3
store x, n
)");
  setOriginal(program, {"ttir",
                        "first\n\n  third\n",
                        1,
                        {.registers = 64, .fuses = false},
                        {{Argument::Kind::Buffer, 0, 0, -32},
                         {Argument::Kind::Scalar, 1}}});
  return program;
}

Program edited(const std::string &from, const std::string &to) {
  std::string text = print(translated());
  return parse(text.replace(text.find(from), from.size(), to));
}

TEST(Original, ComesBackFromItsTextWithItsSettingsAndArguments) {
  std::string text = print(translated());
  EXPECT_THAT(text, testing::StartsWith("tile 2\n"));
  // Stored cases hold this digest.
  EXPECT_THAT(text, testing::HasSubstr(
                        "original ttir ops(1) maxnreg(64) fusion(off) "
                        "arguments(x offset(-32), n) \"ca5b2df00df00dc1\"\n| "
                        "first\n|\n|   third\n"));
  Program again = parse(text);
  ASSERT_TRUE(originalOf(again));
  EXPECT_EQ(print(again), text);
}

TEST(Original, OutlastsChangesOfContentsWarpsAndPlaces) {
  EXPECT_TRUE(originalOf(edited("i32[8] = 1", "i32[9] = 2")));
  EXPECT_TRUE(originalOf(edited("warps(4)", "warps(8)")));
  EXPECT_TRUE(originalOf(edited("k.py", "moved.py")));
}

TEST(Original, IsDroppedByAChangeOfOpsScalarsOrGrid) {
  for (auto [from, to] : {std::pair("store x, n", "atomic_add x, n"),
                          {"= 16", "= 17"},
                          {"grid(2)", "grid(3)"}}) {
    Program program = edited(from, to);
    EXPECT_FALSE(originalOf(program)) << to;
    EXPECT_THAT(print(program), testing::StartsWith("tile 1\n"));
  }
}

TEST(Original, AnUnknownSettingOrArgumentIsRefused) {
  EXPECT_THROW(edited("fusion(off)", "ptx_options(-o)"), InputError);
  EXPECT_THROW(edited("offset(-32), n", "offset(-32), m"), InputError);
}

} // namespace
} // namespace tilefuzz::program
