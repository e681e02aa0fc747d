// Combiners over three tiles, and the bounds on Welford's.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"

namespace tilefuzz::oracle {
namespace {

/// The weight comes first, and a group without one counts for nothing.
constexpr std::string_view welford = R"(
  count, mean, r = reduce w, x, q axis(1) combine(w1, m1, q1, w2, m2, q2) {
    zero = const 0 : DTYPE
    gap = sub m2, m1
    weight = add w1, w2
    empty = eq weight, zero
    ratio = div w2, weight
    share = where empty, zero, ratio
    shift = mul gap, share
    m = add m1, shift
    square = mul gap, gap
    weighted = mul square, w1
    between = mul weighted, share
    within = add q1, q2
    squares = add within, between
    yield weight, m, squares
  })";

std::string moments(const std::string &dtype, int length, const std::string &x,
                    const std::string &w, const std::string &q) {
  std::string combiner(welford);
  combiner.replace(combiner.find("DTYPE"), 5, dtype);
  return withInputs({{"x", dtype, 2, length, x},
                     {"w", dtype, 2, length, w},
                     {"q", dtype, 2, length, q}},
                    combiner);
}

TEST(Welford, ALongLineIsKnownToWithinAHundredth) {
  constexpr int length = 1024;
  long double sum = 0, squares = 0;
  for (int index = 0; index < length; ++index) {
    double value =
        decodeFloat(DType::F32, elementAt(program::Recipe::uniform(1, -1, 3),
                                          DType::F32, index));
    sum += value;
    squares += value * value;
  }
  auto deviations = double(squares - sum * sum / length);
  Enclosure set =
      resultOf(moments("f32", length, "uniform(seed 1, -1, 3)", "1", "0"),
               Contract::unstated())
          .floats[0];
  EXPECT_TRUE(set.contains(deviations));
  EXPECT_FALSE(set.contains(deviations * 1.005));
  EXPECT_FALSE(set.contains(deviations * 0.995));
}

TEST(Welford, RandomBracketsLandInsideTheBounds) {
  constexpr std::array means = {
      "normal(seed {})",       "uniform(seed {}, 999, 1001)",
      "edges(seed {})",        "normal(seed {}, 1e-22)",
      "normal(seed {}, 1e18)", "whole(seed {}, 0, 1)"};
  constexpr std::array weights = {"1", "whole(seed 7, 0, 3)",
                                  "values(1000, 1, 0, 1)",
                                  "uniform(seed 7, 0, 1)", "values(1, -1)"};
  for (uint64_t seed = 0; seed < 1260; ++seed)
    ASSERT_TRUE(staysInside(
        parseLines(
            moments(std::array{"f32", "f32", "f64", "f16", "f32", "bf16",
                               "f32"}[seed % 7],
                    2 << seed / 210,
                    fmt::format(fmt::runtime(means[seed % means.size()]), seed),
                    weights[seed % weights.size()],
                    seed % 4 ? "0" : "uniform(seed 3, 0, 2)")),
        0, Contract::unstated(), seed));
}

TEST(Welford, AnotherFormulaIsNotTakenForIt) {
  std::string lines = moments("f32", 4, "normal(seed 1)", "1", "0");
  lines.replace(lines.find("square, w1"), 10, "square, w2");
  EXPECT_EQ(resultOf(lines).floats[0], Enclosure::all(DType::F32));
}

TEST(Combiners, EachOfThreeTilesHasItsOwnOp) {
  EXPECT_EQ(allLanes(withInputs({{"x", "i32", 1, 4, "values(3, 1, 4, 2)"}}, R"(
    s, p, r = scan x, x, x axis(1) combine(a, b, c, d, e, f) {
      sum = add a, d
      product = mul b, e
      least = min c, f
      yield sum, product, least
    })")),
            "3; 1; 1; 1");
}

TEST(Combiners, AMaximumThatKeepsNaNGivesNaNAndNothingElse) {
  EXPECT_EQ(
      allLanes(withInputs({{"x", "f32", 2, 2, "values(1, nan, 5, 2)"}}, R"(
    r = reduce x axis(1) combine(a, b) {
      above = gt a, b
      unordered = ne a, a
      keeps = or above, unordered
      kept = where keeps, a, b
      yield kept
    })")),
      "nan; 5");
}

} // namespace
} // namespace tilefuzz::oracle
