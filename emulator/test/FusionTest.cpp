// Which products the fusing mode fuses, on values that tell the two apart.

#include "emulator/test/Snippet.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>

namespace tilefuzz::emulator {
namespace {

/// The first word of the output, without fusion and with it.
using Both = std::pair<uint32_t, uint32_t>;

Both runBothWays(const std::string &body) {
  auto run = [&](bool fuse) {
    Snippet snippet{.body = body, .threads = 1, .outputBytes = 8, .fuse = fuse};
    return snippet.words()[0];
  };
  return {run(false), run(true)};
}

/// r1 is 1 + 2^-12, whose square rounds to r2, 1 + 2^-11, and so loses 2^-24.
/// r3 is -r2, and p1 is true. The result is r0.
Both onSingles(std::string_view code) {
  return runBothWays(fmt::format(
      "mov.f32 r1, 0f3F800800; mov.f32 r2, 0f3F801000; neg.f32 r3, r2; "
      "mov.pred p1, 1; {}; st.global.b32 [out], r0;",
      code));
}

constexpr auto lost = std::bit_cast<uint32_t>(0x1p-24F);
constexpr auto minusLost = std::bit_cast<uint32_t>(-0x1p-24F);
constexpr Both fused = {0, lost};
constexpr Both unfused = {0, 0};

TEST(Fusion, KeepsWhatAProductLosesOnEitherSideOfASumOrADifference) {
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; add.f32 r0, r4, r3"), fused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; add.f32 r0, r3, r4"), fused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; sub.f32 r0, r4, r2"), fused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; sub.f32 r0, r2, r4"),
            Both(0, minusLost));
  EXPECT_EQ(
      onSingles("mul.f32 r4, r1, 0f3F800800; sub.f32 r0, r4, 1.00048828125"),
      fused);
}

TEST(Fusion, AppliesToDoublesAndToHalves) {
  // (1 + 2^-27)^2 - (1 + 2^-26)
  EXPECT_EQ(runBothWays("mov.f64 d1, 0d3FF0000002000000; mul.f64 d2, d1, d1; "
                        "sub.f64 d0, d2, 0d3FF0000004000000; "
                        "cvt.rn.f32.f64 r0, d0; st.global.b32 [out], r0;"),
            Both(0, std::bit_cast<uint32_t>(0x1p-54F)));
  // (1 + 2^-6)^2 - (1 + 2^-5) is 2^-12.
  EXPECT_EQ(runBothWays("mov.b32 r1, 0x3C103C10; mov.b32 r2, 0x3C203C20; "
                        "mul.f16x2 r4, r1, r1; sub.f16x2 r0, r4, r2; "
                        "st.global.b32 [out], r0;"),
            Both(0, 0x0C000C00));
  // (1 + 2^-4)^2 - (1 + 2^-3) is 2^-8.
  EXPECT_EQ(runBothWays("mov.b16 h1, 0x3F88; mov.b16 h2, 0x3F90; "
                        "mul.bf16 h4, h1, h1; sub.bf16 h0, h4, h2; "
                        "st.global.b16 [out], h0;"),
            Both(0, 0x3B80));
}

TEST(Fusion, IsForbiddenByARoundingModifier) {
  EXPECT_EQ(onSingles("mul.rn.f32 r4, r1, r1; add.f32 r0, r4, r3"), unfused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; add.rn.f32 r0, r4, r3"), unfused);
}

TEST(Fusion, NeedsBothToFlushAlikeAndOnlyTheSumToSaturate) {
  EXPECT_EQ(onSingles("mul.ftz.f32 r4, r1, r1; add.ftz.f32 r0, r4, r3"), fused);
  EXPECT_EQ(onSingles("mul.ftz.f32 r4, r1, r1; add.f32 r0, r4, r3"), unfused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; add.sat.f32 r0, r4, r3"), fused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; sub.sat.f32 r0, r2, r4"), unfused);
  EXPECT_EQ(onSingles("mul.sat.f32 r4, r1, r1; sub.f32 r0, r4, 1.0"), unfused);
}

TEST(Fusion, UsesTheFactorsAsTheyWereAtTheProduct) {
  EXPECT_EQ(onSingles("mul.f32 r1, r1, r1; add.f32 r0, r1, r3"), fused);
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; mov.f32 r1, 5.0; "
                      "add.f32 r0, r4, r3"),
            fused);
}

TEST(Fusion, LeavesTheRoundedProductToItsOtherUses) {
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; add.f32 r5, r4, r3; mov.b32 r0, r4"),
            Both(0x3F801000, 0x3F801000));
}

TEST(Fusion, FollowsAProductThroughMovesAndNegations) {
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; mov.b32 r5, r4; neg.f32 r5, r5; "
                      "sub.f32 r0, r3, r5"),
            fused);
}

TEST(Fusion, ForgetsAProductThatMayHaveBeenOverwritten) {
  EXPECT_EQ(onSingles("mul.f32 r4, r1, r1; @p1 mov.f32 r4, r2; "
                      "add.f32 r0, r4, r3"),
            unfused);
  EXPECT_EQ(onSingles("mov.f32 r4, r2; @p1 bra past; mul.f32 r4, r1, r1; "
                      "past: add.f32 r0, r4, r3"),
            unfused);
}

TEST(Fusion, TakesAGuardedProductOnlyUnderTheSameGuard) {
  EXPECT_EQ(onSingles("@p1 mul.f32 r4, r1, r1; @p1 add.f32 r0, r4, r3"), fused);
  for (const char *sum : {"add.f32 r0, r4, r3", "@p1 add.f32 r0, r4, r3",
                          "not.pred p1, p1; @!p1 add.f32 r0, r4, r3"})
    EXPECT_EQ(onSingles(fmt::format(
                  "mov.f32 r4, r2; @!p1 mul.f32 r4, r1, r1; {}", sum)),
              unfused)
        << sum;
}

} // namespace
} // namespace tilefuzz::emulator
