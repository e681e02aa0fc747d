// Each op on single values, against IEEE 754 and C.

#include "oracle/Ops.h"
#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/Series.h"
#include "oracle/simulation/RealArithmetic.h"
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
    if (!y.empty() && !op.ends_with("cast"))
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
         {"rsqrt", "f32", "2", "", "0.70710677"},
         {"rsqrt", "f32", "-0", "", "-inf"},
         {"rsqrt", "f16", "inf", "", "0"},
         {"sin", "f32", "3.1415927", "", "-8.742278e-08"},
         {"sin", "f64", "-0", "", "-0"},
         {"cos", "f32", "1000000", "", "0.93675214"},
         {"cos", "f32", "inf", "", "nan"},
         {"erf", "f32", "-1", "", "-0.8427008"},
         {"erf", "f64", "-inf", "", "-1"},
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

TEST(Ops, UnsignedIntegersHaveNoSign) {
  constexpr std::string_view most = "18446744073709551615";
  check({{"sub", "u8", "1", "2", "255"},
         {"mul", "u64", most, most, "1"},
         {"div", "u64", most, "2", "9223372036854775807"},
         {"div", "u64", "9223372036854775808", most, "0"},
         {"rem", "u64", most, "10", "5"},
         {"max", "u64", most, "1", most},
         {"lt", "u64", most, "1", "0"},
         {"gt", "u32", "4294967295", "1", "1"},
         {"abs", "u64", most, "", most},
         {"cast", "u8", "255", ": i32", "255"},
         {"cast", "i8", "-1", ": u64", most},
         {"cast", "u64", most, ": f32", "1.8446744e+19"},
         {"cast", "f64", "1e19", ": u64", "10000000000000000000"},
         {"cast", "f32", "-0.9", ": u8", "0"}});
}

TEST(Ops, ShiftsAndComplementsWorkOnBits) {
  check({{"shl", "i8", "3", "7", "-128"},
         {"shl", "u64", "3", "63", "9223372036854775808"},
         {"shr", "i8", "-128", "7", "-1"},
         {"shr", "u64", "18446744073709551615", "63", "1"},
         {"not", "i1", "1", "", "0"},
         {"not", "u16", "1", "", "65534"},
         {"abs", "i8", "-128", "", "-128"},
         {"abs", "i64", "-5", "", "5"}});
}

TEST(Ops, FloorCeilAndAbsGiveTheRightZero) {
  check({{"floor", "f32", "0.5", "", "0"},
         {"floor", "f16", "-0.5", "", "-1"},
         {"ceil", "f64", "-0.5", "", "-0"},
         {"ceil", "bf16", "-inf", "", "-inf"},
         {"abs", "f32", "-0", "", "0"},
         {"abs", "f32", "-inf", "", "inf"}});
}

TEST(Ops, ABitcastKeepsTheBitsThatAreKnown) {
  check({{"bitcast", "f32", "-2", ": u32", "3221225472"},
         {"bitcast", "f64", "-0", ": i64", "-9223372036854775808"},
         {"bitcast", "i16", "15360", ": f16", "1"},
         {"bitcast", "i8", "-1", ": f8e4m3", "nan"},
         {"bitcast", "f16", "2", ": bf16", "2"},
         {"bitcast", "i32", "-1", ": u32", "4294967295"},
         {"bitcast", "f16", "nan", ": u16", "[31745, 65535]"}});
  EXPECT_EQ(
      allowed(
          "a = const 0 : f16\nb = neg a\nz = min a, b\nr = bitcast z : bf16"),
      "0 or -0");
}

TEST(Ops, FmaRoundsOnceAndClampTakesEitherBoundForNaN) {
  auto ternary = [](std::string_view op, std::string_view dtype, const char *x,
                    const char *y, const char *z) {
    return allowed(fmt::format("x = const {1} : {0}\ny = const {2} : {0}\nz = "
                               "const {3} : {0}\nr = {4} x, y, z",
                               dtype, x, y, z, op));
  };
  EXPECT_EQ(ternary("fma", "f32", "4097", "4097", "-16785408"), "1");
  EXPECT_EQ(
      ternary("fma", "f64", "134217729", "134217729", "-18014398777917440"),
      "1");
  EXPECT_EQ(ternary("fma", "f16", "300", "300", "-60000"), "30000");
  EXPECT_EQ(ternary("clamp", "f32", "9", "-1", "2"), "2");
  EXPECT_EQ(ternary("clamp", "f32", "nan", "-inf", "2"), "2 or -inf");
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
  lanes.reserve(tile.size());
  for (int64_t lane = 0; lane < tile.size(); ++lane)
    lanes.push_back(tile.representative(lane));
  EXPECT_THAT(lanes, testing::ElementsAre(1, 1, 3, 3, 2, 2, 4, 4));
}

TEST(Ops, TheOtherMovesDoSoToo) {
  auto moved = [](std::string_view ops) {
    return allLanes(withInputs({{"x", "f16", 2, 2, "values(1, 2, 3, 4)"},
                                {"i", "i32", 1, 2, "values(1, 0)"}},
                               ops));
  };
  EXPECT_EQ(moved("r = flip x axis(0)"), "3; 4; 1; 2");
  EXPECT_EQ(moved("n = neg x\nr = join x, n"), "1; -1; 2; -2; 3; -3; 4; -4");
  EXPECT_EQ(moved("l, r = split x"), "2; 4");
  EXPECT_EQ(moved("r = gather x, i axis(0)"), "3; 2");
}

TEST(Ops, ABatchedDotMultipliesEachPairOfMatrices) {
  EXPECT_EQ(allLanes(withInputs(
                {{"x", "i8", 2, 2, "values(1, 2, 3, 4)"}},
                "a = reshape x : i8[2, 1, 2]\nb = reshape x : i8[2, 2, 1]\nc = "
                "const 100 : i32[2, 1, 1]\nr = dot a, b, c")),
            "105; 125");
}

TEST(Ops, AProductStaysFusableThroughWhateverMayVanish) {
  // 4097 squared is 16785409, which rounds to 16785408.
  for (const char *route :
       {"t = flip p axis(0)\nq = reshape t : f32[2]",
        "t = join c, p\nu, q = split t",
        "i = range : i32[2]\nq = gather p, i axis(0)", "q = abs p",
        "t = bitcast p : i32[2]\nq = bitcast t : f32[2]",
        "z = const -0 : f32[2]\nq = fma x, x, z",
        "t = const 1 : i1\nq = if t {\nyield p\n} else {\nyield c\n}",
        "t = const 0 : i1\nq = while t carry(k = p) {\nyield t, k\n}"}) {
    Tile sum =
        resultOf(fmt::format("x = const 4097 : f32[2]\nc = const -16785408 : "
                             "f32[2]\np = mul x, x\n{}\nr = add q, c",
                             route),
                 {.fusesMultiplyAdd = true});
    EXPECT_TRUE(sum.floats[0].contains(1) && sum.floats[0].contains(0))
        << route;
  }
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

/// A few neighbours, of any size and often around where `dtype` wraps.
Range drawRange(program::Random &random, DType dtype) {
  Wide low = int64_t(random.next()) >> random.below(64);
  if (random.chance(0.3))
    low = (Wide(1) << (bitWidth(dtype) - random.below(2))) - random.below(6);
  Range range = wrap(low, low + random.below(5), dtype);
  return range == Range::all(dtype) ? wrap(low, low, dtype) : range;
}

TEST(Sets, RangesHoldTheResultOfEveryPairOfMembers) {
  using enum program::OpKind;
  constexpr std::array kinds = {Add, Sub, Mul, Div, Rem, Min, Max, And, Or,
                                Xor, Shl, Shr, Neg, Abs, Not, Lt,  Eq};
  constexpr std::array dtypes = {DType::I8, DType::U8, DType::I64, DType::U64};
  program::Random random(1);
  for (int trial = 0; trial < 40000; ++trial) {
    program::OpKind kind = kinds[trial % kinds.size()];
    DType dtype = dtypes[trial % dtypes.size()];
    auto x = drawRange(random, dtype), y = drawRange(random, dtype);
    if (kind == Shl || kind == Shr)
      y = {y.low & 3, (y.low & 3) + (y.high & 3)};
    if ((kind == Div || kind == Rem) && (y.contains(0) || y.contains(-1)))
      continue;
    auto tile = [&](oracle::Range range) {
      return Tile{.type = program::Type::number(dtype),
                  .integers = Lanes<oracle::Range>::uniform(range)};
    };
    Tile result = elementwise(kind, tile(x), tile(y), {});
    for (Wide a = x.low; a <= x.high; ++a)
      for (Wide b = y.low; b <= y.high; ++b) {
        Real real = realResult(kind, dtype, decodeReal(dtype, Bits(a)),
                               decodeReal(dtype, Bits(b)));
        ASSERT_TRUE(result.allows(0, encodeReal(result.type.dtype, real)))
            << name(kind) << " in trial " << trial;
      }
  }
}

TEST(Series, BoundsHoldTheValueInExtendedPrecision) {
  program::Random random(2);
  auto holds = [](Bounds bounds, long double real, double width = 0x1p-48) {
    return bounds.low <= real && real <= bounds.high &&
           bounds.high - bounds.low <= std::abs(real) * width;
  };
  for (int trial = 0; trial < 20000; ++trial) {
    double x = std::ldexp(random.unit() * 1400 - 700, -int(random.below(20)));
    ASSERT_TRUE(holds(boundExp(x), expl(x))) << x;
    ASSERT_TRUE(holds(boundExp2(x), exp2l(x))) << x;
    ASSERT_TRUE(holds(boundLog(std::exp(x)), logl(std::exp(x)))) << x;
    ASSERT_TRUE(holds(boundErf(x / 64), erfl(x / 64), 0x1p-44)) << x;
    double angle = std::ldexp(x, int(random.below(30)));
    ASSERT_TRUE(holds(boundSine(angle, angle, 0), sinl(angle))) << angle;
    ASSERT_TRUE(holds(boundSine(angle, angle, 1), cosl(angle))) << angle;
  }
}

TEST(Series, BoundsOnASineHoldThePeaksInsideAnInterval) {
  EXPECT_EQ(boundSine(1.5, 1.6, 0).high, 1);
  EXPECT_LT(boundSine(1.6, 4.7, 0).high, 1);
  EXPECT_GT(boundSine(1.6, 4.7, 0).low, -1);
  EXPECT_EQ(boundSine(-3.2, -3.1, 1).low, -1);
}

TEST(Histograms, CountTheLanesThatTheMaskKeeps) {
  auto counts = [](const std::string &bins, std::string_view mask) {
    return allLanes(withInputs({{"t", "i32", 1, 8, bins}},
                               fmt::format("x = reshape t : i32[8]\n"
                                           "i = range : i32[8]\n"
                                           "m = gt i, x\n"
                                           "r = histogram x {} : i32[4]",
                                           mask)));
  };
  EXPECT_EQ(counts("values(3, 1, 3, 0, 3, 1, 3, 3)", ""), "1; 2; 0; 5");
  EXPECT_EQ(counts("values(3, 1, 3, 0, 3, 1, 3, 3)", "mask(m)"), "1; 1; 0; 3");
  // A lane outside the bins may be counted in any, or in none.
  EXPECT_EQ(counts("values(0, 0, 0, 0, 0, 0, 1, 4)", ""),
            "[6, 7]; [1, 2]; [0, 1]; [0, 1]");
}

TEST(Gathers, AnIndexThatMayGoEitherWayGivesBothElements) {
  EXPECT_EQ(allowed("x = range start(5) : i32[4]\n"
                    "f = const 3 : f32[1]\n"
                    "q = div f, f\n"
                    "i = cast q : i32[1]\n"
                    "r = gather x, i axis(0)",
                    Contract::unstated()),
            "[5, 6]");
}

} // namespace
} // namespace tilefuzz::oracle
