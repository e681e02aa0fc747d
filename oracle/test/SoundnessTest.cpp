// Whatever a target may do under a contract lands inside the oracle's bounds,
// and those bounds are narrow enough to refuse wrong values.

#include "oracle/test/Kernel.h"
#include "oracle/test/RandomTarget.h"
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
using Registers = std::vector<Register>;

/// Grows a random program on square tiles, and runs each op both in the oracle
/// and on a RandomTarget.
class Trial {
public:
  Trial(uint64_t seed, const Contract &contract)
      : random(seed), target(contract, seed), evaluator(program, 0, contract) {
    dtype = pick<DType>({F16, BF16, F32, F32, F64});
    Recipe::Kind kind = pick<Recipe::Kind>(
        {Recipe::Kind::Whole, Recipe::Kind::Normal, Recipe::Kind::Edges});
    // Now and then the values sit at either end of the dtype's range.
    double extreme = std::sqrt(largestFinite(dtype));
    double scale = pick<double>({1, 1, 20, extreme / 2, 1 / extreme / 16});
    for (int count = 0; count < 3; ++count)
      pool.push_back(load({kind, random.next(), -3, 3, scale}));
  }

  void grow() {
    ValueId x = operand(), y = operand();
    uint64_t choice = random.below(10);
    if (choice < 6)
      pool.push_back(elementwise(x, y));
    else if (choice == 6)
      pool.push_back(dot(x, y));
    else if (choice == 7)
      pool.push_back(rowSums(x));
    else if (choice == 8)
      pool.push_back(choose(x, y));
    else
      pool.push_back(cast(
          cast(x, pick<DType>({F8E4M3, F8E5M2, F16, BF16, F32, F64})), dtype));
  }

private:
  Random random;
  Program program;
  Builder builder{program, program.body.ops};
  RandomTarget target;
  Evaluator evaluator;
  size_t evaluated = 0;
  DType dtype;
  std::vector<ValueId> pool;
  std::map<ValueId, Registers> registers;

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random.below(choices.size())];
  }

  ValueId operand() {
    return random.chance(0.4) ? pool.back() : pool[random.below(pool.size())];
  }

  /// Gives `value` the registers that `compute` makes, and checks them.
  ValueId check(ValueId value, const std::function<Register(int)> &compute) {
    for (; evaluated < program.body.ops.size(); ++evaluated)
      EXPECT_FALSE(evaluator.evaluate(program.body.ops[evaluated]));
    const Tile &tile = evaluator.tile(value, 0);
    for (int lane = 0; lane < tile.size(); ++lane) {
      double got = registers[value].emplace_back(compute(lane)).value;
      if (!tile.allows(lane, encodeNumber(tile.type.dtype, got)) &&
          !testing::Test::HasFailure())
        ADD_FAILURE() << fmt::format(
            "lane {} is {}, outside {}, at the end of\n{}", lane, got,
            tile.describe(lane), print(program));
    }
    return value;
  }

  ValueId load(const Recipe &recipe) {
    ValueId buffer = program.addBuffer(dtype, laneCount, {recipe});
    ValueId extent = builder.index(side), one = builder.index(1),
            zero = builder.index(0);
    ValueId block = builder.emit(
        OpKind::BlockPtr, {buffer, extent, extent, extent, one, zero, zero},
        {.order = {1, 0}}, Type::blockPointer(dtype, {side, side}));
    return check(builder.emit(OpKind::LoadBlock, {block}), [&](int lane) {
      return Register{decodeFloat(dtype, elementAt(recipe, dtype, lane))};
    });
  }

  ValueId apply(OpKind kind, ValueId x, ValueId y) {
    bool isUnary = info(kind).form == OpForm::Unary;
    ValueId result = builder.emit(kind, isUnary ? Values{x} : Values{x, y});
    return check(result, [&](int lane) {
      return target.apply(kind, dtype, registers[x][lane], registers[y][lane]);
    });
  }

  ValueId elementwise(ValueId x, ValueId y) {
    using enum OpKind;
    return apply(pick({Add, Add, Add, Add, Sub, Sub, Mul, Mul, Mul, Mul, Div,
                       Min, Max, Neg, Exp, Exp2, Log, Sqrt}),
                 x, y);
  }

  ValueId cast(ValueId x, DType to) {
    if (program.typeOf(x).dtype == to)
      return x;
    return check(builder.cast(x, to), [&](int lane) {
      return target.cast(registers[x][lane].value, to);
    });
  }

  ValueId choose(ValueId x, ValueId y) {
    ValueId condition =
        apply(pick({OpKind::Lt, OpKind::Eq}), operand(), operand());
    return check(builder.emit(OpKind::Where, {condition, x, y}), [&](int lane) {
      const Register &chosen =
          registers[registers[condition][lane].value ? x : y][lane];
      return Register{chosen.value, chosen.factors};
    });
  }

  ValueId rowSums(ValueId x) {
    ValueId sums = builder.emit(OpKind::ReduceSum, {x}, {.axis = 1});
    check(sums, [&](int row) {
      Registers terms;
      for (const Register &term :
           llvm::ArrayRef(registers[x]).slice(row * side, side))
        terms.push_back({term.value, term.factors});
      return target.sum(terms, dtype);
    });
    return check(builder.spreadAlong(sums, 0, {side, side}), [&](int lane) {
      return Register{registers[sums][lane / side].value};
    });
  }

  ValueId dot(ValueId x, ValueId y) {
    DType narrow =
        dtype == F32 ? pick({F8E4M3, F8E5M2, F16, BF16, F32, F32}) : dtype;
    bool isTf32 = narrow == F32 && random.chance(0.5);
    ValueId left = cast(x, narrow), right = cast(y, narrow);
    ValueId accumulator = cast(operand(), accumulatorOf(narrow));
    ValueId result =
        builder.emit(OpKind::Dot, {left, right, accumulator},
                     {.precision = isTf32 ? Precision::Tf32 : Precision::Ieee});
    check(result, [&](int lane) {
      std::vector<std::pair<double, double>> pairs(side);
      for (int k = 0; k < side; ++k)
        pairs[k] = {registers[left][lane / side * side + k].value,
                    registers[right][k * side + lane % side].value};
      return target.dot(pairs, registers[accumulator][lane], narrow, isTf32);
    });
    return cast(result, dtype);
  }
};

void runTrials(const Contract &contract, uint64_t firstSeed) {
  for (uint64_t seed = firstSeed;
       seed < firstSeed + 600 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Trial trial(seed, contract);
    for (int step = 0; step < 12; ++step)
      trial.grow();
  }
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
