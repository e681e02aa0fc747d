// Whatever a target may do under a contract lands inside the oracle's bounds,
// and those bounds are narrow enough to refuse wrong values.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"
#include "program/Builder.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <numeric>

namespace tilefuzz::oracle {
namespace {

using namespace program;
using enum DType;

constexpr int side = 8;
constexpr int laneCount = side * side;

/// Grows a random program on square tiles, with no care for its values.
class Trial {
public:
  Program program;

  explicit Trial(uint64_t seed) : random(seed) {
    dtype = pick<DType>({F16, BF16, F32, F32, F64});
    auto kind = pick<Recipe::Kind>(
        {Recipe::Kind::Whole, Recipe::Kind::Normal, Recipe::Kind::Edges});
    // Now and then the values sit at either end of the dtype's range.
    double extreme = std::sqrt(largestFinite(dtype));
    auto scale = pick<double>({1, 1, 20, extreme / 2, 1 / extreme / 16});
    for (int count = 0; count < 3; ++count)
      pool.push_back(load({kind, random.next(), -3, 3, scale}));
    for (int count = 0; count < 12; ++count)
      pool.push_back(grow());
  }

private:
  Random random;
  Builder builder{program, program.body.ops};
  DType dtype;
  std::vector<ValueId> pool;

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random.below(choices.size())];
  }

  ValueId operand() {
    return random.chance(0.4) ? pool.back() : pool[random.below(pool.size())];
  }

  ValueId grow() {
    using enum OpKind;
    ValueId x = operand(), y = operand();
    uint64_t choice = random.below(16);
    if (choice < 6)
      return builder.emit(
          pick({Add, Add, Add, Sub, Mul, Mul, Mul, Div, Min, Max, Pow, Fmod}),
          {x, y});
    if (choice < 9)
      return builder.emit(pick({Neg, Abs, Floor, Ceil, Exp, Exp2, Log, Sqrt,
                                Rsqrt, Sin, Cos, Erf, Tanh, Log1p, Rint}),
                          {x});
    if (choice == 9)
      return builder.emit(Fma, {x, y, operand()});
    if (choice == 10)
      return dot(x, y);
    if (choice == 11)
      return builder.cast(
          alongRows(pick({ReduceSum, ReduceSum, ArgMax, ArgMin}), x), dtype);
    if (choice == 12)
      return builder.emit(
          Where, {builder.emit(pick({Lt, Eq}), {operand(), operand()}), x, y});
    if (choice == 13)
      return throughBits(x);
    return builder.cast(
        builder.cast(x, pick<DType>({F8E4M3, F8E5M2, F16, BF16, F32, F64})),
        dtype);
  }

  ValueId load(const Recipe &recipe) {
    ValueId buffer = program.addBuffer(dtype, laneCount, {recipe});
    ValueId extent = builder.index(side), one = builder.index(1),
            zero = builder.index(0);
    ValueId block = builder.emit(
        OpKind::BlockPtr, {buffer, extent, extent, extent, one, zero, zero},
        {.order = {1, 0}}, Type::blockPointer(dtype, {side, side}));
    return builder.emit(OpKind::LoadBlock, {block});
  }

  ValueId alongRows(OpKind kind, ValueId x) {
    return builder.spreadAlong(builder.emit(kind, {x}, {.axis = 1}), 0,
                               {side, side});
  }

  ValueId throughBits(ValueId x) {
    DType other = dtype == F64   ? pick({I64, U64})
                  : dtype == F32 ? pick({I32, U32})
                                 : pick({I16, U16, dtype == F16 ? BF16 : F16});
    for (DType to : {other, dtype})
      x = builder.emit(OpKind::Bitcast, {x}, {},
                       Type::number(to, {side, side}));
    return x;
  }

  ValueId dot(ValueId x, ValueId y) {
    DType narrow =
        dtype == F32 ? pick({F8E4M3, F8E5M2, F16, BF16, F32, F32}) : dtype;
    bool isTf32 = narrow == F32 && random.chance(0.5);
    Values operands = {builder.cast(x, narrow), builder.cast(y, narrow),
                       builder.cast(operand(), accumulatorOf(narrow))};
    return builder.cast(
        builder.emit(
            OpKind::Dot, operands,
            {.precision = isTf32 ? pick({Precision::Tf32, Precision::Tf32x3})
                                 : Precision::Ieee}),
        dtype);
  }
};

void runTrials(const Contract &contract, uint64_t firstSeed) {
  for (uint64_t seed = firstSeed; seed < firstSeed + 800; ++seed)
    ASSERT_TRUE(staysInside(Trial(seed).program, 0, contract, seed))
        << "seed " << seed;
}

TEST(Soundness, AnyOrderOfSummationLandsInsideTheBounds) { runTrials({}, 0); }

TEST(Soundness, FusionAndTensorCoresLandInsideTheBounds) {
  runTrials({.fusesMultiplyAdd = true,
             .dots = {{"f16", {8, 24, 23}},
                      {"bf16", {16, 25, 23}},
                      {"f8e4m3", {32, 13, 13}}}},
            100000);
}

TEST(Soundness, EveryLibertyAtOnceLandsInsideTheWeakestBounds) {
  runTrials(Contract::weakest(), 200000);
}

TEST(Soundness, ExtremesThatReturnNaNLandInsideTheBounds) {
  runTrials({.fusesMultiplyAdd = true, .propagatesNaN = true}, 300000);
}

// Random orders stay far from the worst case, so these three build it.

/// A recipe for `first` and then 31 times `rest`.
std::string oneThenMany(double first, double rest) {
  return fmt::format("values({}, {})", first,
                     fmt::join(std::vector(31, rest), ", "));
}

Enclosure coreDot(const std::string &dtype, const std::string &left,
                  const std::string &right) {
  return resultOf(
             withInputs({{"a", dtype, 1, 32, left}, {"b", dtype, 32, 1, right}},
                        "z = const 0 : f32[1, 1]\nr = dot a, b, z"),
             {.dots = {{dtype, {32, 13, 13}}}})
      .floats[0];
}

TEST(Soundness, ASumMayLoseATieAtEveryStep) {
  Tile sum = resultOf(withInputs({{"x", "f32", 1, 32, oneThenMany(0x1p24, 1)}},
                                 "r = reduce_sum x axis(1)"));
  EXPECT_TRUE(sum.floats[0].contains(0x1p24));
  EXPECT_FALSE(sum.floats[0].contains(0x1p24 - 4));
}

TEST(Soundness, ATensorCoreMayDropEveryProductBelowItsLastBit) {
  // Beside 2^16 the last bit is 8.
  EXPECT_TRUE(coreDot("f8e4m3", oneThenMany(256, 7.5), oneThenMany(256, 1))
                  .contains(65536));
}

TEST(Soundness, ATensorCoreAlignsASubnormalAsTheLeastNormal) {
  // The first product is 2^-1 but aligns as 2^2, so the last bit is 2^-11.
  EXPECT_TRUE(
      coreDot("f8e4m3", oneThenMany(0x1p-9, 0x1p-6), oneThenMany(256, 0x1p-6))
          .contains(0.5));
}

TEST(Soundness, AnFp8ProductThatLosesNoBitsWidensNothing) {
  // Beside 2^16 the last bit is 8. One product of 7.5 may be lost, but none of
  // those of 16, so the bound is a few last bits and not 32 of them.
  std::string left = "values(256, 7.5";
  for (int count = 0; count < 30; ++count)
    left += ", 16";
  Enclosure bounds = coreDot("f8e4m3", left + ")", oneThenMany(256, 1));
  EXPECT_TRUE(bounds.contains(65536 + 30 * 16));
  EXPECT_FALSE(bounds.contains(65536 + 28 * 16));
}

TEST(Soundness, ATf32x3DotRefusesTheResultOfATf32One) {
  // The operand is 1 + 2^-12, which narrows to 1.
  auto square = [](std::string_view precision) {
    return resultOf(fmt::format("x = const 1.000244140625 : f32[1, 1]\n"
                                "z = const 0 : f32[1, 1]\n"
                                "r = dot x, x, z precision({})",
                                precision),
                    Contract::unstated())
        .floats[0];
  };
  EXPECT_TRUE(square("tf32").contains(1));
  EXPECT_TRUE(square("tf32x3").contains(1 + 0x1p-11));
  EXPECT_FALSE(square("tf32x3").contains(1 + 0x1p-11 - 0x1p-16));
}

TEST(Soundness, ADotThatDropsOneProductIsRefused) {
  constexpr int depth = 64;
  std::vector<Input> inputs = {
      {"a", "f16", 1, depth, "uniform(seed 1, 0.01, 1)"},
      {"b", "f16", depth, 1, "uniform(seed 2, 0.1, 1)"}};
  Enclosure bounds =
      resultOf(withInputs(inputs, "z = const 0 : f32[1, 1]\nr = dot a, b, z"),
               Contract::weakest())
          .floats[0];
  std::vector<double> products(depth);
  for (int k = 0; k < depth; ++k)
    products[k] =
        decodeFloat(F16, elementAt(Recipe::uniform(1, 0.01, 1), F16, k)) *
        decodeFloat(F16, elementAt(Recipe::uniform(2, 0.1, 1), F16, k));
  double total = std::accumulate(products.begin(), products.end(), 0.0);
  EXPECT_TRUE(bounds.contains(total));
  for (double product : products)
    EXPECT_FALSE(bounds.contains(total - product));
}

} // namespace
} // namespace tilefuzz::oracle
