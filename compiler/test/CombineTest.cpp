// Reductions and scans, along axes that lie in registers, lanes and warps.

#include "compiler/test/Fixture.h"

#include <fmt/format.h>

namespace tilefuzz::compiler {
namespace {

const Shape cube = {4, 8, 16};

Shape cubeWithout(int axis) {
  Shape rest = cube;
  rest.erase(rest.begin() + axis);
  return rest;
}

/// Composes maps x -> a x + b of integers, which do not commute. With
/// factors of 1 and -1 no product overflows.
std::string composition(int axis, bool reverse) {
  return fmt::format(
      R"(factors, y = scan a, b axis({}) {} combine(a1, b1, a2, b2) {{
  product = mul a1, a2
  wide = cast a2 : i64
  kept = mul b1, wide
  sum = add kept, b2
  yield product, sum
}})",
      axis, reverse ? "reverse" : "");
}

TEST(Combine, ReducesAlongEachAxis) {
  for (auto [warps, dtype, op] :
       {std::tuple{1, "i8", "sum"}, {4, "f64", "sum"}, {32, "bf16", "max"}})
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_TRUE(runsCorrectly(
          Source(warps)
              .load("x", dtype, cube)
              .op(fmt::format("y = reduce_{} x axis({})", op, axis))
              .store("y", dtype, cubeWithout(axis))))
          << dtype << ", axis " << axis;
}

// With five values among so many elements, most extremes are ties.
TEST(Combine, TheLowestIndexWinsATie) {
  for (auto [warps, dtype, op] :
       {std::tuple{2, "f16", "argmax"}, {32, "i64", "argmin"}})
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_TRUE(
          runsCorrectly(Source(warps)
                            .load("x", dtype, cube)
                            .op(fmt::format("y = {} x axis({})", op, axis))
                            .store("y", "i32", cubeWithout(axis))))
          << dtype << ", axis " << axis;
}

TEST(Combine, AScanKeepsTheOrderFromEitherEnd) {
  for (int warps : {2, 32})
    for (int axis = 0; axis < 3; ++axis)
      for (bool reverse : {false, true})
        EXPECT_TRUE(
            runsCorrectly(Source(warps)
                              .load("a", "i8", cube, "values(1, -1, -1)")
                              .load("b", "i64", cube)
                              .op(composition(axis, reverse))
                              .store("y", "i64", cube)))
            << warps << " warps, axis " << axis << ", reverse " << reverse;
}

// From the lowest bit up, this axis lies in warps, registers, lanes and then
// registers again.
TEST(Combine, AScanFollowsAnAxisThatIsScatteredOverTheBlock) {
  EXPECT_TRUE(
      runsCorrectly(Source(4)
                        .load("x", "i8", {2, 4, 128}, "values(1, -1, -1)")
                        .op("turned = transpose x order(0, 2, 1)")
                        .op("a = reshape turned : i8[1024]")
                        .op("b = cast a : i64[1024]")
                        .op(composition(0, false))
                        .store("y", "i64", {1024})));
}

} // namespace
} // namespace tilefuzz::compiler
