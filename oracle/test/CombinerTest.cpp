// Reductions and scans with a combiner, and the places of extremes.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string single(std::string_view op, std::string_view body) {
  return fmt::format("r = {} combine(a, b) {{\n{}\nyield c\n}}", op, body);
}

/// The first result is `r`.
std::string recurrence(std::string_view op, bool isFused = false) {
  return fmt::format(
      "r, s = {} combine(x1, a1, x2, a2) {{\n{}\na = mul a2, a1\nyield t, "
      "a\n}}",
      op, isFused ? "t = fma a2, x1, x2" : "k = mul x1, a2\nt = add x2, k");
}

/// The second result, `r`, is the `y` that comes with the greatest `x`.
std::string keyed(std::string_view wins) {
  return fmt::format(
      "top, r = reduce x, y axis(1) combine(v1, i1, v2, i2) {{\n{}\n"
      "v = where wins, v1, v2\ni = where wins, i1, i2\nyield v, i\n}}",
      wins);
}

constexpr std::string_view lowestOnATie =
    "above = gt v1, v2\nlevel = eq v1, v2\nfirst = lt i1, i2\ntie = and level, "
    "first\nwins = or above, tie";

std::string onRow(const std::string &dtype, const std::string &x,
                  std::string_view ops, const std::string &y = "0, 1, 2, 3",
                  const Contract &contract = {}) {
  return allLanes(withInputs({{"x", dtype, 1, 4, "values(" + x + ")"},
                              {"y", dtype, 1, 4, "values(" + y + ")"}},
                             ops),
                  contract);
}

TEST(Combiners, AScanGivesEachPrefixFromEitherEnd) {
  EXPECT_EQ(
      onRow("f32", "1, 2, 3, 4", single("scan x axis(1)", "c = add a, b")),
      "1; 3; 6; 10");
  EXPECT_EQ(onRow("f16", "1, 2, 3, -4",
                  single("scan x axis(1) reverse", "c = mul b, a")),
            "-24; -24; -12; -4");
  EXPECT_EQ(
      onRow("u8", "200, 100, 255, 1", single("scan x axis(1)", "c = min a, b")),
      "200; 100; 100; 1");
  EXPECT_EQ(
      onRow("i8", "1, 2, 4, 7", single("reduce x axis(1)", "c = xor a, b")),
      "0");
}

TEST(Combiners, ARecurrenceOfSmallWholeNumbersIsExact) {
  for (const char *dtype : {"f16", "f64", "i32"})
    EXPECT_EQ(onRow(dtype, "1, 2, 3, 4", recurrence("scan x, y axis(1)"),
                    "9, 2, -1, 3"),
              "1; 4; -1; 1")
        << dtype;
  EXPECT_EQ(onRow("f32", "1, 2, 3, 4",
                  recurrence("scan x, y axis(1) reverse", true),
                  "0.5, 2, -1, 3"),
            "1; 0 or -0; -1; 4");
}

TEST(Combiners, ProductsAndRecurrencesOfRealsAreBoundedWithinAFewUlpsAStep) {
  std::vector<Input> inputs = {{"x", "f32", 1, 32, "uniform(seed 1, 0.5, 1.5)"},
                               {"y", "f32", 1, 32, "uniform(seed 2, 0.5, 1)"}};
  for (const std::string &ops : {recurrence("scan x, y axis(1)"),
                                 single("scan x axis(1)", "c = mul a, b")}) {
    Enclosure last =
        resultOf(withInputs(inputs, ops), Contract::weakest()).floats[31];
    EXPECT_LT(last.high - last.low, last.high * 160 * 0x1p-24) << ops;
  }
}

TEST(Combiners, AProductMayOverflowOrUnderflowInSomeOrder) {
  Enclosure product =
      resultOf(
          withInputs({{"x", "f16", 1, 4, "values(1024, 0.0001, 1024, 0.0001)"}},
                     single("reduce x axis(1)", "c = mul a, b")))
          .floats[0];
  for (double value : {double(INFINITY), double(NAN), 0.0, 0.0105})
    EXPECT_TRUE(product.contains(value)) << value;
}

TEST(Combiners, APairThatSelectsIsExact) {
  EXPECT_EQ(onRow("f32", "1, 7, -inf, 7", keyed(lowestOnATie)), "1");
  EXPECT_EQ(onRow("i32", "1, 7, 9, 7", keyed("wins = gt v1, v2")), "2");
}

TEST(Combiners, AComparedNaNAllowsAnything) {
  EXPECT_THAT(onRow("f16", "1, nan, 3, 2", keyed(lowestOnATie)),
              HasSubstr("[-65504, 65504]"));
}

TEST(Combiners, OneThatRoundsAndIsNotRecognisedAllowsAnything) {
  EXPECT_THAT(onRow("f16", "1, 2, 3, 4",
                    single("reduce x axis(1)",
                           "p = mul a, b\ns = add a, b\nc = add p, s")),
              HasSubstr("[-65504, 65504]"));
}

TEST(Combiners, DependingOnTheBracketsOrTheOrderIsUndefined) {
  auto refused = [](const char *why) {
    return ThrowsMessage<std::runtime_error>(HasSubstr(why));
  };
  EXPECT_THAT(
      [] {
        onRow("i32", "1, 2, 3, 4", single("scan x axis(1)", "c = sub a, b"));
      },
      refused("-4 or 2, depending on the brackets"));
  EXPECT_THAT([] { onRow("i32", "1, 7, 3, 7", keyed("wins = gt v1, v2")); },
              refused("depending on the order"));
  EXPECT_THAT(
      [] {
        onRow("i8", "1, 0, 0, 1", single("reduce x axis(1)", "c = or a, a"));
      },
      refused("depending on the order"));
  EXPECT_THAT(
      [] { onRow("f32", "1, 2, 3, 4", recurrence("reduce x, y axis(1)")); },
      refused("depends on the order"));
}

TEST(Combiners, RandomBracketsLandInsideTheBounds) {
  const std::string scans[] = {
      recurrence("scan x, y axis(1)"),
      recurrence("scan x, y axis(0) reverse", true),
      single("scan x axis(1)", "c = mul a, b"),
      single("reduce x axis(0)", "c = mul a, b"),
      single("scan x axis(1) reverse", "c = add a, b"),
      single("scan x axis(0)", "c = max a, b"),
      single("reduce x axis(1)", "g = gt a, b\nc = where g, a, b"),
      keyed(lowestOnATie)};
  const char *recipes[] = {
      "whole(seed {}, -3, 3)", "normal(seed {})", "normal(seed {}, 0.001)",
      "normal(seed {}, 300)",  "edges(seed {})",  "uniform(seed {}, 0.9, 1.1)"};
  program::Random random(1);
  auto recipe = [&] {
    return fmt::format(fmt::runtime(recipes[random.below(std::size(recipes))]),
                       random.below(1000));
  };
  for (uint64_t seed = 0; seed < 1600; ++seed) {
    std::string dtype =
        std::array{"f16", "bf16", "f32", "f64"}[random.below(4)];
    int columns = 2 << random.below(4);
    std::string lines = withInputs({{"x", dtype, 4, columns, recipe()},
                                    {"y", dtype, 4, columns, recipe()}},
                                   scans[seed % std::size(scans)] +
                                       "\nn = neg r\nm = add r, n");
    ASSERT_TRUE(staysInside(parseLines(lines), 0, Contract::weakest(), seed));
  }
}

TEST(ArgReduce, GivesTheLowestIndexOfTheExtreme) {
  EXPECT_EQ(onRow("f32", "-inf, 5, 2, 5", "r = argmax x axis(1)"), "1");
  EXPECT_EQ(onRow("f32", "3, 0, -0, 5", "r = argmin x axis(1)"), "1");
  EXPECT_EQ(
      onRow("u64", "1, 2, 18446744073709551615, 0", "r = argmax x axis(1)"),
      "2");
  EXPECT_EQ(onRow("f32", "1, 2, nan, 0", "r = argmax x axis(1)"), "[0, 3]");
}

TEST(ArgReduce, OverlappingSetsLeaveEachOfThemPossible) {
  EXPECT_EQ(onRow("f32", "1, 2, 2, 0", "e = exp x\nr = argmax e axis(1)", "0",
                  Contract::weakest()),
            "[1, 2]");
}

} // namespace
} // namespace tilefuzz::oracle
