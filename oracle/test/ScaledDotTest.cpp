// Scaled dots. Expected values follow the OCP Microscaling Formats
// specification.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

const Contract onCores = {.dots = {{"bf16", {16, 25, 23}}}};

TEST(ScaledDots, AByteHoldsTwoE2m1NumbersWithTheFirstInItsLowBits) {
  std::string codes = "values(16, 50, 84, 118, 152, 186, 220, 254)";
  std::string numbers = "0 or -0; 0.5; 1; 1.5; 2; 3; 4; 6; "
                        "0 or -0; -0.5; -1; -1.5; -2; -3; -4; -6";
  EXPECT_EQ(allLanes(withInputs({{"a", "u8", 8, 1, codes}},
                                "b = const 1 : bf16[1, 1]\n"
                                "c = const 0 : f32[16, 1]\n"
                                "r = dot_scaled a, b, c pack_m")),
            numbers);
  EXPECT_EQ(allLanes(withInputs({{"b", "u8", 1, 8, codes}},
                                "a = const 1 : f16[1, 1]\n"
                                "c = const 0 : f32[1, 16]\n"
                                "r = dot_scaled a, b, c pack_n")),
            numbers);
  // 0x72 is 1 and then 6.
  EXPECT_EQ(allowed(withInputs({{"b", "bf16", 2, 1, "values(100, 1)"}},
                               "a = const 114 : u8[1, 1]\n"
                               "c = const 0 : f32[1, 1]\n"
                               "r = dot_scaled a, b, c")),
            "106");
}

/// Ones times ones, at a depth of 64.
std::string scaledOnes(const std::string &dtype, const std::string &left,
                       const std::string &right,
                       const std::string &options = "") {
  int groups = dtype == "u8" ? 2 : 4;
  return withInputs(
      {{"s", dtype, 2, groups, left}, {"t", dtype, 2, groups, right}},
      "a = const 1 : f8e5m2[2, 64]\n"
      "b = const 34 : u8[32, 2]\n"
      "c = const 1 : f32[2, 2]\n"
      "r = dot_scaled a, b, c scale_a(s) scale_b(t)" +
          options);
}

TEST(ScaledDots, EachScaleServesOneGroupOfItsRowOrColumn) {
  // The rows are scaled by (1, 2) and (4, 8), the columns by (1, 1/2) and (1,
  // 4).
  EXPECT_EQ(allLanes(scaledOnes("u8", "values(127, 128, 129, 130)",
                                "values(127, 126, 127, 129)"),
                     onCores),
            "65; 289; 257; 1153");
  EXPECT_EQ(allLanes(scaledOnes("f8e4m3", "values(1, 2, 3, 4, 0, 0, 0, 1.5)",
                                "values(1, 1, 1, 1, 0, 1, 0, 2)"),
                     onCores),
            "161; 161; 25; 49");
}

TEST(ScaledDots, TheLeastScaleIsNoZeroAndTheGreatestByteIsNaN) {
  EXPECT_EQ(allowed(scaledOnes("u8", "0", "254"), Contract::weakest()), "65");
  EXPECT_EQ(allLanes(scaledOnes("u8", "values(127, 255, 127, 127)", "127")),
            "nan; nan; 65; 65");
}

TEST(ScaledDots, OnlyAScaleWithNoAgreedMeaningLeavesItsRowOpen) {
  for (const std::string &lines :
       {scaledOnes("u8", "values(255, 127, 127, 127)", "127", " fast"),
        scaledOnes("f8e4m3", "values(-1, 1, 1, 1, 1, 1, 1, 1)", "1")}) {
    Tile result = resultOf(lines);
    for (double value : {double(INFINITY), 33.0, 65.0})
      EXPECT_TRUE(result.floats[0].contains(value));
    EXPECT_EQ(result.describe(2), "65");
  }
}

TEST(ScaledDots, AFactorOverflowsBf16OnlyWhereTheContractNarrowsIt) {
  std::string lines = "a = const 4 : f8e4m3[1, 32]\n"
                      "b = const 1 : f8e4m3[32, 1]\n"
                      "s = const 254 : u8[1, 1]\n"
                      "t = const 0 : u8[1, 1]\n"
                      "c = const 0 : f32[1, 1]\n"
                      "r = dot_scaled a, b, c scale_a(s) scale_b(t)";
  EXPECT_EQ(allowed(lines), "128");
  EXPECT_EQ(allowed(lines, {.narrowsScaledFactors = true}), "128 or inf");
}

TEST(ScaledDots, ZerosUnderGreatScalesMayTruncateTheSumOfTwoE2m1Factors) {
  // The unit keeps 35 bits below the product of the scales.
  auto withScales = [](int byte) {
    return resultOf(fmt::format("a = const 0 : u8[1, 32]\n"
                                "b = const 0 : u8[32, 1]\n"
                                "s = const {} : u8[1, 2]\n"
                                "c = const 3 : f32[1, 1]\n"
                                "r = dot_scaled a, b, c scale_a(s) scale_b(s)",
                                byte),
                    onCores);
  };
  EXPECT_EQ(withScales(127).describe(0), "3");
  EXPECT_TRUE(withScales(127 + 18).floats[0].contains(2));
}

TEST(ScaledDots, SimulatedRunsStayInsideBoundsThatAreTight) {
  for (const char *scales :
       {"whole(seed 3, 122, 132)", "whole(seed 3, 0, 255)"})
    for (auto [dtype, recipe, depth] :
         {std::tuple("u8", "whole(seed 1, 0, 255)", 32),
          {"f8e4m3", "normal(seed 1, 4)", 64},
          {"f8e5m2", "edges(seed 1)", 64}}) {
      std::string lines =
          withInputs({{"a", dtype, 8, depth, recipe},
                      {"b", "u8", 32, 8, "whole(seed 2, 0, 255)"},
                      {"s", "u8", 8, 2, scales},
                      {"t", "u8", 8, 2, "whole(seed 4, 122, 132)"},
                      {"c", "f32", 8, 8, "normal(seed 5)"}},
                     "r = dot_scaled a, b, c scale_a(s) scale_b(t)");
      for (uint64_t seed = 0; seed < 8; ++seed)
        EXPECT_TRUE(staysInside(parseLines(lines), 0,
                                seed % 2 ? onCores : Contract::weakest(),
                                seed));
      if (llvm::StringRef(scales).contains("122") && recipe[0] != 'e')
        EXPECT_EQ(resultOf(lines, onCores).tightness().undecided, 0) << dtype;
    }
}

} // namespace
} // namespace tilefuzz::oracle
