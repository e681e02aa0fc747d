// Each op on single values, against IEEE 754 and C.

#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/Series.h"
#include "oracle/test/Kernel.h"
#include "program/Random.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

struct Row {
  std::string_view op, dtype, x, y, expected;
};

void check(std::initializer_list<Row> rows) {
  for (const auto &[op, dtype, x, y, expected] : rows) {
    std::string lines = fmt::format("x = const {} : {}\n", x, dtype);
    if (!y.empty() && op != "cast")
      lines += fmt::format("y = const {} : {}\nr = {} x, y", y, dtype, op);
    else
      lines += fmt::format("r = {} x {}", op, y);
    EXPECT_EQ(allowed(lines), expected) << lines;
  }
}

TEST(Ops, FloatArithmeticIsCorrectlyRounded) {
  check({{"add", "f32", "16777216", "1", "16777216"},
         {"add", "f32", "16777218", "1", "1.677722e+07"},
         {"add", "f16", "2048", "3", "2052"},
         {"add", "bf16", "256", "1", "256"},
         {"add", "f64", "0.1", "0.2", "0.30000000000000004"},
         {"add", "f16", "65504", "15", "65504"},
         {"add", "f16", "65504", "16", "inf"},
         {"mul", "f64", "1e200", "-1e200", "-inf"},
         {"mul", "f32", "1e-30", "-1e-30", "-0"},
         {"mul", "f16", "6e-08", "1.5", "1e-07"},
         {"div", "f32", "1", "3", "0.33333334"},
         {"div", "f64", "1", "3", "0.3333333333333333"},
         {"sqrt", "f32", "2", "", "1.4142135"},
         {"sqrt", "f64", "2", "", "1.4142135623730951"}});
}

TEST(Ops, ZerosInfinitiesAndNaNsFollowIeee) {
  check({{"add", "f32", "0", "-0", "0"},
         {"add", "f32", "-0", "-0", "-0"},
         {"sub", "f32", "-0", "0", "-0"},
         {"sub", "f32", "-5", "-5", "0"},
         {"sub", "f32", "inf", "inf", "nan"},
         {"mul", "f32", "0", "inf", "nan"},
         {"mul", "f32", "-0", "-3", "0"},
         {"div", "f32", "1", "-0", "-inf"},
         {"div", "f32", "0", "0", "nan"},
         {"div", "f32", "-1", "inf", "-0"},
         {"neg", "f32", "0", "", "-0"},
         {"sqrt", "f32", "-0", "", "-0"},
         {"sqrt", "f32", "-1", "", "nan"},
         {"log", "f32", "-0", "", "-inf"},
         {"log", "f32", "-inf", "", "nan"},
         {"exp", "f32", "-inf", "", "0"},
         {"exp", "f64", "-0", "", "1"},
         {"exp2", "f16", "nan", "", "nan"}});
}

TEST(Ops, FunctionsAreCorrectlyRoundedUnlessTheContractSaysOtherwise) {
  check({{"exp", "f32", "1", "", "2.7182817"},
         {"exp", "f32", "-1e20", "", "0"},
         {"exp", "f32", "89", "", "inf"},
         {"exp", "f16", "12", "", "inf"},
         {"exp2", "f32", "-149", "", "1e-45"},
         {"exp2", "f64", "10", "", "1024"},
         {"log", "f32", "10", "", "2.3025851"},
         {"log", "f64", "1", "", "0"}});
}

TEST(Ops, MinAndMaxIgnoreNaNAndMayGiveEitherZero) {
  check({{"min", "f32", "nan", "2", "2"},
         {"max", "f32", "-inf", "nan", "-inf"},
         {"max", "f32", "nan", "nan", "nan"},
         {"min", "f32", "0", "-0", "0 or -0"},
         {"min", "f32", "0", "3", "0"},
         {"min", "f32", "inf", "3", "3"},
         {"max", "f32", "-0", "-3", "-0"},
         {"max", "i8", "-128", "127", "127"}});
}

TEST(Ops, OnlyNotEqualHoldsForNaN) {
  check({{"ne", "f32", "nan", "nan", "1"},
         {"eq", "f32", "nan", "nan", "0"},
         {"le", "f32", "nan", "1", "0"},
         {"ge", "f32", "1", "nan", "0"},
         {"eq", "f32", "0", "-0", "1"},
         {"lt", "f32", "-0", "0", "0"},
         {"le", "f32", "inf", "inf", "1"},
         {"gt", "f32", "inf", "inf", "0"},
         {"lt", "f32", "-inf", "-1", "1"},
         {"lt", "i8", "-1", "1", "1"},
         {"ne", "i1", "1", "1", "0"}});
}

TEST(Ops, IntegersWrapAndDivideAsInC) {
  check({{"add", "i8", "127", "1", "-128"},
         {"sub", "i16", "-32768", "1", "32767"},
         {"mul", "i32", "65537", "65537", "131073"},
         {"mul", "i64", "4294967297", "4294967297", "8589934593"},
         {"neg", "i8", "-128", "", "-128"},
         {"div", "i32", "-7", "2", "-3"},
         {"rem", "i32", "-7", "2", "-1"},
         {"rem", "i32", "7", "-2", "1"},
         {"and", "i8", "-2", "7", "6"},
         {"or", "i8", "-128", "1", "-127"},
         {"xor", "i1", "1", "1", "0"}});
}

TEST(Ops, CastsRoundOnce) {
  check({{"cast", "i32", "384", ": i8", "-128"},
         {"cast", "i1", "1", ": i32", "1"},
         {"cast", "i32", "256", ": i1", "1"},
         {"cast", "f32", "nan", ": i1", "1"},
         {"cast", "f32", "-0", ": i1", "0"},
         {"cast", "f32", "-128.9", ": i8", "-128"},
         {"cast", "i32", "0", ": f32", "0"},
         {"cast", "i32", "70000", ": f16", "inf"},
         {"cast", "i32", "-70000", ": f8e5m2", "-57344"},
         {"cast", "f32", "inf", ": f8e4m3", "448"},
         {"cast", "f32", "1e6", "rounding(zero) : f8e4m3", "448"}});
  // 2^60 + 2^36 + 1 is just above a tie in f32, and is that tie as a double.
  Tile rounded =
      resultOf("x = const 1152921573326323713 : i64\nr = cast x : f32");
  EXPECT_EQ(rounded.floats[0], Enclosure::exactly(0x1p60 + 0x1p37));
}

TEST(Ops, MovesPutLanesWhereTheLanguageSays) {
  Tile tile = resultOf(withInputs({{"x", "i32", 2, 2, "values(1, 2, 3, 4)"}},
                                  "e = expand x axis(1)\n"
                                  "b = broadcast e : i32[2, 2, 2]\n"
                                  "r = transpose b order(2, 0, 1)"));
  std::vector<Bits> lanes;
  for (int64_t lane = 0; lane < tile.size(); ++lane)
    lanes.push_back(tile.representative(lane));
  EXPECT_THAT(lanes, testing::ElementsAre(1, 1, 3, 3, 2, 2, 4, 4));
}

TEST(Ops, ReductionsRemoveTheirAxis) {
  auto reduced = [](std::string_view dtype, std::string_view op) {
    Tile tile = resultOf(withInputs(
        {{"x", std::string(dtype), 2, 2, "values(100, 2, 50, -4)"}}, op));
    return tile.describe(0) + ", " + tile.describe(1);
  };
  EXPECT_EQ(reduced("f32", "r = reduce_sum x axis(0)"), "150, -2");
  EXPECT_EQ(reduced("i8", "r = reduce_sum x axis(0)"), "-106, -2");
  EXPECT_EQ(reduced("f16", "r = reduce_max x axis(1)"), "100, 50");
  EXPECT_EQ(reduced("i32", "r = reduce_min x axis(1)"), "2, -4");
}

TEST(Sets, ZeroOrMinusInfinityIsNotTheIntervalBetweenThem) {
  Enclosure bias = Enclosure::exactly(0) | Enclosure::exactly(-INFINITY);
  EXPECT_EQ(
      toString(add(bias, Enclosure::exactly(2), singleFormat), DType::F32),
      "2 or -inf");
}

TEST(Sets, AComparisonOfOverlappingSetsGoesEitherWayAndWhereTakesBoth) {
  EXPECT_EQ(allowed("six = const 6 : f32\nthree = const 3 : f32\n"
                    "two = const 2 : f32\nlow = const -inf : f32\n"
                    "q = div six, three\nc = lt q, two\nr = where c, six, low",
                    Contract::weakest()),
            "6 or -inf");
}

TEST(Sets, RangesHoldTheResultOfEveryPairOfMembers) {
  using Operation = Range (*)(const Range &, const Range &, DType);
  const std::pair<Operation, int (*)(int, int)> operations[] = {
      {add, [](int a, int b) { return a + b; }},
      {subtract, [](int a, int b) { return a - b; }},
      {multiply, [](int a, int b) { return a * b; }},
      {divide, [](int a, int b) { return a / b; }},
      {remainder, [](int a, int b) { return a % b; }},
      {minimum, [](int a, int b) { return std::min(a, b); }},
      {maximum, [](int a, int b) { return std::max(a, b); }},
      {bitAnd, [](int a, int b) { return a & b; }},
      {bitOr, [](int a, int b) { return a | b; }},
      {bitXor, [](int a, int b) { return a ^ b; }}};
  program::Random random(1);
  auto draw = [&] {
    int64_t low = random.between(-127, 120) >> random.below(6);
    return Range{low, low + random.between(0, 7)};
  };
  for (int trial = 0; trial < 20000; ++trial) {
    auto [onRanges, onNumbers] = operations[trial % std::size(operations)];
    Range x = draw(), y = draw();
    if (y.contains(0) &&
        (onRanges == Operation(divide) || onRanges == Operation(remainder)))
      continue;
    Range result = onRanges(x, y, DType::I8);
    for (int64_t a = x.low; a <= x.high; ++a)
      for (int64_t b = y.low; b <= y.high; ++b)
        ASSERT_TRUE(result.contains(int8_t(onNumbers(a, b)))) << trial;
  }
}

TEST(Series, BoundsHoldTheValueInExtendedPrecision) {
  program::Random random(2);
  auto holds = [](Bounds bounds, long double real) {
    return bounds.low <= real && real <= bounds.high &&
           bounds.high - bounds.low <= std::abs(real) * 0x1p-48;
  };
  for (int trial = 0; trial < 20000; ++trial) {
    double x = std::ldexp(random.unit() * 1400 - 700, -int(random.below(20)));
    ASSERT_TRUE(holds(boundExp(x), expl(x))) << x;
    ASSERT_TRUE(holds(boundExp2(x), exp2l(x))) << x;
    ASSERT_TRUE(holds(boundLog(std::exp(x)), logl(std::exp(x)))) << x;
  }
}

} // namespace
} // namespace tilefuzz::oracle
