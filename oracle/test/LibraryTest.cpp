// The math library's functions, against the C library's in extended precision.

#include "oracle/Format.h"
#include "oracle/Ops.h"
#include "oracle/simulation/RealArithmetic.h"
#include "oracle/test/Kernel.h"
#include "program/Random.h"

#include <gtest/gtest.h>

namespace tilefuzz::oracle {
namespace {

using namespace program;

std::vector<OpKind> libraryOps() {
  std::vector<OpKind> kinds;
  for (const OpInfo &row : opTable)
    if (isLibrary(row.kind) && preciseOf(row.kind) == row.kind)
      kinds.push_back(row.kind);
  return kinds;
}

Enclosure apply(OpKind kind, DType dtype, Enclosure x, Enclosure y) {
  auto tileOf = [&](const Enclosure &set) {
    return Tile{Type::number(dtype), Lanes<Enclosure>::uniform(set)};
  };
  return elementwise(kind, tileOf(x), tileOf(y), {}).floats[0];
}

/// Special values, the places where a formula changes, and all magnitudes.
double drawArgument(Random &random, DType dtype) {
  static constexpr auto special = std::to_array<double>(
      {0, 1, 2, 3, 0.25, 0.5, 2.5, 20, 27, 88.5, 709.9, 710.4, 0x1p30, 0x1p-149,
       DBL_TRUE_MIN, DBL_MAX, INFINITY, NAN});
  auto fraction = [&] { return double(random.below(1L << 53)) * 0x1p-53; };
  double size = special[random.below(special.size())];
  if (uint64_t choice = random.below(5); choice == 0)
    size *= 1 + std::ldexp(fraction() - 0.5, -int(random.below(50)));
  else if (choice == 1)
    size = std::ldexp(fraction(), int(random.between(-1070, 1020)));
  else if (choice < 4)
    size = std::ldexp(fraction(), int(random.between(-4, 5)));
  return Format::of(dtype).round(random.chance(0.5) ? size : -size);
}

double reference(OpKind kind, DType dtype, double x, double y) {
  Real real = realResult(kind, dtype, x, y);
  return dtype == DType::F32 ? float(real) : double(real);
}

TEST(Library, EachFunctionHoldsTheRoundedResultAndLittleElse) {
  Random random(1);
  for (OpKind kind : libraryOps())
    for (int trial = 0; trial < 20000; ++trial) {
      DType dtype = trial % 2 ? DType::F32 : DType::F64;
      double x = drawArgument(random, dtype), y = drawArgument(random, dtype);
      Enclosure set =
          apply(kind, dtype, Enclosure::exactly(x), Enclosure::exactly(y));
      double right = reference(kind, dtype, x, y);
      auto describe = [&] {
        return fmt::format("{}.{} of {:a}, {:a} is {}, and the set {}",
                           name(kind), name(dtype), x, y, right,
                           toString(set, dtype));
      };
      ASSERT_TRUE(set.contains(right)) << describe();
      // The oracle does not reduce huge angles, and knows tiny cosines loosely.
      if (kind == OpKind::Tan && std::abs(x) > 1e6)
        continue;
      double ulps = dtype == DType::F32 ? 1 : kind == OpKind::Pow ? 20000 : 200;
      ASSERT_EQ(set.may(Enclosure::NaN), std::isnan(right)) << describe();
      ASSERT_TRUE(!set.hasInterval() ||
                  set.high - set.low <=
                      ulps * Format::of(dtype).ulp(set.magnitude()))
          << describe();
    }
}

TEST(Library, TheSetForAnIntervalHoldsTheResultOfEachMember) {
  Random random(2);
  for (OpKind kind : libraryOps())
    for (int trial = 0; trial < 4000; ++trial) {
      DType dtype = trial % 2 ? DType::F32 : DType::F64;
      auto drawThree = [&] {
        std::array<double, 3> values{};
        bool isNarrow = random.chance(0.5), isPoint = random.chance(0.2);
        for (double &value : values)
          do
            value = drawArgument(random, dtype);
          while (std::isnan(value));
        for (double &value : llvm::drop_begin(values))
          if (isNarrow || isPoint)
            value = Format::of(dtype).round(
                values[0] * (1 + !isPoint * double(random.below(100)) / 512));
        llvm::sort(values, [](double a, double b) {
          return std::strong_order(a, b) < 0;
        });
        return values;
      };
      auto x = drawThree(), y = drawThree();
      Enclosure set = apply(kind, dtype, Enclosure::between(x[0], x[2], dtype),
                            Enclosure::between(y[0], y[2], dtype));
      for (double a : x)
        for (double b : y)
          ASSERT_TRUE(set.contains(reference(kind, dtype, a, b)))
              << fmt::format("{}.{} of {}, {} in [{}, {}], [{}, {}]: {}",
                             name(kind), name(dtype), a, b, x[0], x[2], y[0],
                             y[2], toString(set, dtype));
    }
}

TEST(Library, TheRoundingFunctionsDifferAtTies) {
  auto rounded = [](std::string_view op) {
    return allLanes(
        withInputs({{"x", "f32", 1, 4, "values(2.5, -0.5, 3.5, -1.75)"}},
                   fmt::format("r = {} x", op)),
        Contract::unstated());
  };
  EXPECT_EQ(rounded("round"), "3; -1; 4; -2");
  EXPECT_EQ(rounded("rint"), "2; -0; 4; -2");
  EXPECT_EQ(rounded("trunc"), "2; -0; 3; -1");
}

TEST(Library, TheDefaultContractAllowsTheErrorThatCudaStates) {
  // tanh(1) is 0.76159415595..., and CUDA's tanhf may miss it by 2 ulps.
  Enclosure set =
      resultOf("x = const 1 : f32\nr = tanh x", Contract::unstated()).floats[0];
  EXPECT_EQ(set.low, double(0.76159415595F) - 2 * 0x1p-24);
  EXPECT_EQ(set.high, double(0.76159415595F) + 2 * 0x1p-24);
  // __logf may miss by 2^-21.41 near 1, where logf is within an ulp.
  EXPECT_TRUE(
      resultOf("x = const 1 : f32\nr = fast_log x", Contract::unstated())
          .floats[0]
          .contains(3e-7));
}

} // namespace
} // namespace tilefuzz::oracle
