// Sorts, random numbers, and the advice that tightens a contract.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"

namespace tilefuzz::oracle {
namespace {

std::string onRow(const std::string &dtype, std::string_view values,
                  std::string_view ops) {
  return allLanes(
      withInputs({{"x", dtype, 1, 4, fmt::format("values({})", values)}}, ops));
}

TEST(Sort, OrdersEachLineAndTopKKeepsItsGreatest) {
  EXPECT_EQ(onRow("f32", "3, -inf, inf, 2", "r = sort x : f32[1, 4]"),
            "-inf; 2; 3; inf");
  EXPECT_EQ(onRow("i8", "3, -7, 5, 3", "r = sort x reverse : i8[1, 4]"),
            "5; 3; 3; -7");
  EXPECT_EQ(
      onRow("u64", "1, 18446744073709551615, 2, 0", "r = topk x : u64[1, 2]"),
      "18446744073709551615; 2");
}

TEST(Sort, LetsZerosTieAndANaNLeaveAnyOrder) {
  EXPECT_EQ(onRow("f32", "0, 1, -0, -1", "r = sort x : f32[1, 4]"),
            "-1; 0 or -0; 0 or -0; 1");
  EXPECT_EQ(onRow("f32", "1, nan, 2, 3", "r = topk x : f32[1, 1]"),
            "[1, 3] or nan");
}

TEST(Sort, HoldsEveryRunOnInexactValues) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::string recipe =
        fmt::format("{}(seed {})", seed % 2 ? "edges" : "normal", seed);
    std::string lines = withInputs({{"x", "f32", 4, 4, recipe}},
                                   "e = sin x\nm = mul e, x\n"
                                   "s = sort m : f32[4, 4]\nr = add s, x");
    ASSERT_TRUE(staysInside(parseLines(lines), 0, Contract::weakest(), seed));
  }
}

// Random123's known answer for a zero key and counter starts with 0x6627e8d5.
TEST(RandomNumbers, AreThoseOfPhilox) {
  std::string zero = "z = const 0 : i32\n";
  EXPECT_EQ(allowed(zero + "r = randint z, z"), std::to_string(0x6627e8d5));
  EXPECT_NEAR(resultOf(zero + "r = rand z, z").floats[0].low,
              0x6627e8d5 * 0x1p-31, 0x1p-23);
}

TEST(FusionAdvice, BindsOnlyATargetThatTakesIt) {
  std::string lines = "launch grid(1) fusion(off)\nx = const 4097 : f32\n"
                      "m = mul x, x\nr = sub m, m";
  EXPECT_FALSE(resultOf(lines, {.fusesMultiplyAdd = true}).isExact());
  EXPECT_EQ(
      allowed(lines, {.fusesMultiplyAdd = true, .takesFusionAdvice = true}),
      "0");
}

} // namespace
} // namespace tilefuzz::oracle
