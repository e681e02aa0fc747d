// What each entry of a contract allows and still refuses, and its JSON form.

#include "oracle/test/Kernel.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

using enum program::DType;

const Contract fusing = {.fusesMultiplyAdd = true};

/// 4097^2 is 16785409, which rounds to 16785408 in f32. Less that, it is 1 if
/// the product is fused and 0 if not.
std::string residue(std::string_view fromPToQ, const Contract &contract) {
  Tile tile = resultOf(fmt::format("a = const 4097 : f32[2, 2]\n"
                                   "c = const -16785408 : f32[2, 2]\n"
                                   "p = mul a, a\n{}\nr = add q, c",
                                   fromPToQ),
                       contract);
  const Enclosure &set = tile.floats[0];
  return fmt::format("{} to {}", set.least(), set.greatest());
}

TEST(IntegerDots, MaySaturateOnlyWhereASumCouldOverflow) {
  auto sum = [](int64_t start, const Contract &contract) {
    Range range = resultOf(fmt::format("a = const 1 : i8[1, 1]\n"
                                       "c = const {} : i32[1, 1]\n"
                                       "r = dot a, a, c",
                                       start),
                           contract)
                      .integers[0];
    return fmt::format("{} to {}", range.low, range.high);
  };
  EXPECT_EQ(sum(INT32_MAX, {}), "-2147483648 to -2147483648");
  EXPECT_EQ(sum(INT32_MAX, {.saturatesDots = true}),
            "-2147483648 to 2147483647");
  EXPECT_EQ(sum(7, {.saturatesDots = true}), "8 to 8");
}

TEST(Fusion, AProductStaysUnroundedThroughWhatCompilersErase) {
  for (const char *path : {
           "q = transpose p",
           "n = neg p\nq = neg n",
           ("i = range : i32[2]\ne = expand i axis(0)\n"
            "k = broadcast e : i32[2, 2]\nz = const 0 : i32[2, 2]\n"
            "m = eq k, z\nq = where m, p, a"),
           "one = const 1 : f32[2, 2]\nq = mul one, p",
           "one = const 1 : f32[2, 2]\nq = div p, one",
           "z = const -0 : f32[2, 2]\nq = add p, z",
           "q = max p, p",
           "w = cast p : f64[2, 2]\nq = cast w : f32[2, 2]",
           ("s = reduce_max p axis(0)\ne = expand s axis(0)\nq = broadcast e : "
            "f32[2, 2]"),
           "q = for i from 0 to 2 step 1 carry(x = a) {\nyield p\n}",
       }) {
    EXPECT_EQ(residue(path, fusing), "0 to 1") << path;
    EXPECT_EQ(residue(path, {}), "0 to 0") << path;
  }
}

TEST(Fusion, AProductIsRoundedOnceAnythingElseUsesIt) {
  EXPECT_EQ(residue("q = max p, a", fusing), "0 to 0");
  EXPECT_EQ(allowed("a = const 4097 : f32\nr = mul a, a", fusing), "16785408");
}

TEST(Fusion, AFusedProductDoesNotOverflow) {
  for (auto [dtype, big] : {std::pair("f32", "1e30"), {"f64", "1e200"}})
    EXPECT_EQ(allowed(fmt::format("a = const {1} : {0}\nc = const -inf : {0}\n"
                                  "p = mul a, a\nr = add p, c",
                                  dtype, big),
                      fusing),
              "-inf or nan");
}

TEST(Fusion, AScaledSubnormalProductMayBeRoundedOnce) {
  // An H200 gave the first of these two.
  for (const char *scaling : {"h = const 0.5 : f32\nr = mul p, h",
                              "h = const 0.5 : f32\nr = mul h, p",
                              "h = const 2 : f32\nr = div p, h"}) {
    auto scaled = [&](const char *factor, const Contract &contract) {
      return allowed(
          fmt::format("a = const {} : f32\nk = const 0.19718103 : f32\n"
                      "p = mul a, k\n{}",
                      factor, scaling),
          contract);
    };
    EXPECT_EQ(scaled("-5.938249e-39", fusing), "[-5.85455e-40, -5.85454e-40]");
    EXPECT_EQ(scaled("-5.938249e-39", {}), "-5.85454e-40");
    EXPECT_EQ(scaled("3.3", fusing), scaled("3.3", {}));
  }
}

TEST(Fusion, AFusedF64ResidueMayUnderflowToMinusZero) {
  Tile residue = resultOf("tiny = const -5e-324 : f64\nk = const 0.75 : f64\n"
                          "p = mul tiny, k\nr = sub tiny, p",
                          fusing);
  EXPECT_TRUE(residue.floats[0].contains(-0.0));
}

TEST(Fusion, AnExactF64ProductStaysExact) {
  EXPECT_EQ(allowed("a = const 3 : f64\np = mul a, a\nr = add p, a", fusing),
            "12");
}

std::string dotOf(const std::string &dtype, const std::string &left,
                  const std::string &right, std::string_view then) {
  return withInputs({{"a", dtype, 1, 4, left}, {"b", dtype, 4, 1, right}},
                    fmt::format("z = const 0 : f32[1, 1]\n{}", then));
}

TEST(Sums, SmallWholeNumbersAreExactUnderEveryContract) {
  for (const char *dtype : {"f8e4m3", "f8e5m2", "f16", "bf16", "f32"})
    EXPECT_EQ(allowed(dotOf(dtype, "values(1, 2, 3, 4)", "values(2, -1, 4, 3)",
                            "d = dot a, b, z\nr = add d, d"),
                      Contract::weakest()),
              "48");
}

TEST(Sums, AnIntegerDotWraps) {
  EXPECT_EQ(
      allowed(withInputs({{"a", "i8", 1, 4, "-128"}, {"b", "i8", 4, 1, "-128"}},
                         "c = const 2147483647 : i32[1, 1]\nr = dot a, b, c")),
      "-2147418113");
}

TEST(Sums, MayGiveEitherZero) {
  EXPECT_EQ(allowed(dotOf("f32", "values(1, -1)", "1", "r = dot a, b, z")),
            "0 or -0");
}

TEST(Sums, InfinitiesAndNaNsSpreadAsInIeee) {
  auto dot = [](const char *left, const char *right) {
    return allowed(dotOf("f16", left, right, "r = dot a, b, z"));
  };
  EXPECT_EQ(dot("values(inf, 1, 1, 1)", "-2"), "-inf");
  EXPECT_EQ(dot("values(inf, 1, 1, 1)", "values(0, 1, 1, 1)"), "nan");
  EXPECT_EQ(dot("values(inf, 1, -inf, 1)", "1"), "nan");
}

TEST(Sums, MayOverflowIfSomeOrderWould) {
  Tile sum = resultOf(withInputs({{"x", "f16", 1, 4, "values(49152, -49152)"}},
                                 "r = reduce_sum x axis(1)"));
  EXPECT_EQ(sum.describe(0), "0 or -0 or inf or -inf or nan");
}

TEST(Sums, AnAddMayBecomeTheAccumulatorOnlyIfSumsAreRegrouped) {
  // Added to 2^24 one at a time, the four ones are lost.
  for (const char *add : {"r = add d, c", "r = add c, d"}) {
    std::string lines =
        dotOf("f32", "1", "1",
              fmt::format("c = const 16777216 : f32[1, 1]\nd = dot a, b, z\n{}",
                          add));
    EXPECT_EQ(allowed(lines), "1.677722e+07");
    Enclosure regrouped = resultOf(lines, {.regroupsSums = true}).floats[0];
    EXPECT_TRUE(regrouped.contains(16777216));
    EXPECT_FALSE(regrouped.contains(16777216 + 16));
  }
}

TEST(Sums, TheTripsOfALoopMayBeRegrouped) {
  // Summed by lane over the trips, 1024 + 1024 absorbs each half.
  std::string lines = withInputs(
      {{"x", "f16", 1, 2, "values(1024, -1024)"}},
      "half = const 0.5 : f16[1]\n"
      "r = for i from 0 to 2 step 1 carry(total = half) {\n"
      "s = reduce_sum x axis(1)\nnext = add total, s\nyield next\n}");
  EXPECT_EQ(allowed(lines), "0.5");
  EXPECT_TRUE(resultOf(lines, {.regroupsSums = true}).floats[0].contains(0));
}

TEST(Sums, ANarrowAccumulatorLosesSmallProducts) {
  std::string lines = dotOf("f8e5m2", "values(256, 1, 1, 1)",
                            "values(256, 1, 1, 1)", "r = dot a, b, z");
  EXPECT_EQ(allowed(lines), "65539");
  EXPECT_TRUE(resultOf(lines, {.dots = {{"f8e5m2", {32, 13, 13}}}})
                  .floats[0]
                  .contains(65536));
}

TEST(Sums, OnlyATf32DotMayNarrowItsOperands) {
  auto dot = [](std::string_view precision, const Contract &contract) {
    return resultOf(dotOf("f32", "values(2049, 0, 0, 0)", "1",
                          fmt::format("r = dot a, b, z {}", precision)),
                    contract)
        .floats[0];
  };
  EXPECT_EQ(dot("", Contract::weakest()), Enclosure::exactly(2049));
  EXPECT_TRUE(dot("precision(tf32)", {}).contains(2048));
  EXPECT_FALSE(dot("precision(tf32)", {}).contains(2050));
  EXPECT_TRUE(dot("precision(tf32)", {.roundsToTf32 = true}).contains(2050));
}

TEST(Approximations, AllowTheirUlpsAndNoMore) {
  Contract contract = {.functions = {{"div.f32", {.ulps = 2}}}};
  Tile tile =
      resultOf("x = const 9 : f32\ny = const 3 : f32\nr = div x, y", contract);
  EXPECT_EQ(tile.floats[0], (Enclosure{3 - 0x1p-21, 3 + 0x1p-21}));
}

TEST(Approximations, MayFlushSubnormalsAndHugeDivisors) {
  auto under = [](std::string_view lines) {
    return resultOf(lines, Contract::weakest()).floats[0];
  };
  EXPECT_TRUE(under("x = const -140 : f32\nr = exp2 x").contains(0));
  EXPECT_TRUE(under("x = const 1e-40 : f32\nr = log x").contains(-INFINITY));
  EXPECT_TRUE(under("x = const 2e38 : f32\nr = div x, x").contains(0));
  EXPECT_FALSE(under("x = const 2e37 : f32\nr = div x, x").contains(0));
  EXPECT_EQ(under("x = const -1e20 : f32\nr = exp x"), Enclosure::exactly(0));
}

TEST(Casts, ATargetThatStatesNoContractGetsNoLiberty) {
  auto under = [](std::string_view lines) {
    return resultOf(lines, Contract::unstated()).floats[0];
  };
  EXPECT_EQ(under("x = const 9 : f16\nr = cast x : f8e5m2"),
            Enclosure::exactly(8));
  EXPECT_EQ(under("x = const -inf : f8e5m2\nr = cast x : bf16"),
            Enclosure::exactly(-INFINITY));
  EXPECT_EQ(under("x = const -1e-40 : f32\nr = floor x"),
            Enclosure::exactly(-1));
}

TEST(Casts, EachLibertyAddsOnlyItsOwnResults) {
  auto cast = [](std::string_view value, std::string_view to,
                 CastLiberty liberty) {
    return allowed(fmt::format("x = const {}\nr = cast x : {}", value, to),
                   {.casts = {liberty}});
  };
  EXPECT_EQ(cast("1.0626 : f32", "f8e4m3", {.via = F16}), "[1, 1.1]");
  EXPECT_EQ(cast("1.0626 : f32", "f8e4m3", {.from = F64, .via = F16}), "1.1");
  EXPECT_EQ(cast("9 : f16", "f8e5m2", {.tiesAway = true}), "[8, 10]");
  // The f16 values around 9.006 are the tie, 9, and the nearer 9.0078125.
  EXPECT_EQ(cast("9.006 : f32", "f8e5m2", {.via = DType::F16}), "10");
  EXPECT_EQ(
      cast("9.006 : f32", "f8e5m2", {.via = DType::F16, .viaTruncates = true}),
      "[8, 10]");
  EXPECT_EQ(cast("65000 : f16", "f8e5m2", {.overflows = true}), "57344 or inf");
  EXPECT_EQ(cast("500 : f16", "f8e4m3", {.overflows = true}), "448 or nan");
  EXPECT_EQ(cast("-0.0078125 : f8e4m3", "f32", {.flushesSubnormals = true}),
            "-0.0078125 or -0");
  EXPECT_EQ(cast("0.0078125 : f8e4m3", "f32", {.manglesSubnormals = true}),
            "[1e-45, 0.015625] or 0");
  EXPECT_EQ(cast("nan : f16", "f8e4m3", {.manglesNonFinite = true}),
            "[-448, 448] or 0 or -0 or nan");
}

TEST(Extremes, MustReturnANaNOperandWhereTheContractSaysSo) {
  auto result = [](std::string_view op, bool propagates) {
    return allLanes(withInputs({{"x", "f32", 2, 2, "values(nan, 1, 3, 5)"},
                                {"y", "f32", 2, 2, "values(2, nan, 4, -inf)"}},
                               fmt::format("low = const 2 : f32[2, 2]\n"
                                           "high = const 4 : f32[2, 2]\n"
                                           "r = {}",
                                           op)),
                    {.propagatesNaN = propagates});
  };
  EXPECT_EQ(result("max x, y", false), "2; 1; 4; 5");
  EXPECT_EQ(result("max x, y", true), "nan; nan; 4; 5");
  EXPECT_EQ(result("min x, y", true), "nan; nan; 3; -inf");
  EXPECT_EQ(result("reduce_max x axis(1)", true), "nan; 5");
  EXPECT_EQ(result("clamp x, low, high", true), "nan; 2; 3; 4");
}

TEST(UnknownTensorCores, LoosenDotsAndNothingElse) {
  Contract stated = {.functions = {{"exp.f32", {.ulps = 2}}},
                     .dots = {{"f16", {16, 25, 23}}, {"bf16", {2, 25, 10}}}};
  Contract expected = stated;
  expected.dots = {{"f16", {4, 22, 22}}, {"bf16", {2, 22, 10}}};
  EXPECT_EQ(stated.onUnknownTensorCores(), expected);
  EXPECT_EQ(allowed("x = const -inf : f8e5m2\nr = cast x : bf16", expected),
            "-inf");
}

TEST(ContractJson, AnEmptyOneGrantsNothingThatIsSpecified) {
  auto contract = llvm::cantFail(llvm::json::parse<Contract>("{}"));
  EXPECT_EQ(allowed("x = const -1e-40 : f32\nr = floor x", contract), "-1");
  EXPECT_EQ(
      allowed("x = const nan : f32\ny = const 1 : f32\nr = max x, y", contract),
      "1");
  EXPECT_FALSE(contract.saturatesDots);
}

TEST(ContractJson, RoundTrips) {
  for (const Contract &contract :
       {Contract(), Contract::weakest(), Contract{.propagatesNaN = true}})
    EXPECT_EQ(llvm::cantFail(llvm::json::parse<Contract>(
                  llvm::formatv("{0}", toJSON(contract)).str())),
              contract);
}

TEST(ContractJson, AbsentFieldsAreAsForATargetThatStatesNone) {
  Contract expected = Contract::unstated();
  expected.functions = {{"exp.f32", {.ulps = 2}}};
  EXPECT_EQ(llvm::cantFail(llvm::json::parse<Contract>(
                R"({"functions": {"exp.f32": {"ulps": 2}}})")),
            expected);
}

TEST(ContractJson, AMistakeIsRefusedWithItsPlace) {
  for (auto [text, place] :
       {std::pair(R"({"fuses": true})", "fuses"),
        {R"({"functions": {"exp.f16": {}}})", "exp.f16"},
        {R"({"functions": {"exp.f32": {"ulps": -1}}})", "ulps"},
        {R"({"dots": {"f16": {"products": 0}}})", "products"},
        {R"({"casts": [{"via": "i8"}]})", "casts[0]"}}) {
    auto parsed = llvm::json::parse<Contract>(text);
    ASSERT_FALSE(parsed) << text;
    EXPECT_THAT(llvm::toString(parsed.takeError()), testing::HasSubstr(place));
  }
}

} // namespace
} // namespace tilefuzz::oracle
