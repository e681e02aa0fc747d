// Compiled programs do what the language says, at the sizes where the compiler
// changes its approach. Inputs are small whole numbers, so all is exact.

#include "compiler/test/Fixture.h"

#include <fmt/ranges.h>

namespace tilefuzz::compiler {
namespace {

using Shape = std::vector<int64_t>;

/// Collects the buffers of a program apart from its ops.
class Source {
public:
  explicit Source(int warps)
      : header(fmt::format("launch grid(1) warps({})\n", warps)) {}

  Source &load(std::string_view value, std::string_view dtype,
               const Shape &shape) {
    declare(value, dtype, shape,
            fmt::format(" = whole(seed {}, -2, 2)", ++seed));
    return op(fmt::format("{0} = load_block {0}_at", value));
  }

  Source &op(std::string_view statement) {
    body += fmt::format("{}\n", statement);
    return *this;
  }

  std::string store(std::string_view value, std::string_view dtype,
                    const Shape &shape) {
    declare(value, dtype, shape, "");
    op(fmt::format("store_block {0}_at, {0}", value));
    return header + body;
  }

private:
  std::string header, body;
  int seed = 0;

  void declare(std::string_view value, std::string_view dtype,
               const Shape &shape, std::string_view recipe) {
    std::string buffer = fmt::format("{}_buffer", value);
    header += fmt::format("buffer {} : {}[{}]{}\n", buffer, dtype,
                          fmt::join(shape, " * "), recipe);
    body += wholeBlock(fmt::format("{}_at", value), buffer, dtype, shape);
  }
};

TEST(Execution, TransposesFromOneElementToSeveralRounds) {
  struct Case {
    int warps;
    const char *dtype;
    int64_t rows, columns;
  };
  for (auto [warps, dtype, rows, columns] :
       {Case{4, "i8", 1, 1}, Case{4, "f16", 2, 4}, Case{1, "i64", 8, 32},
        Case{8, "f32", 128, 128}, Case{32, "f64", 128, 128}})
    EXPECT_TRUE(runsCorrectly(Source(warps)
                                  .load("x", dtype, {rows, columns})
                                  .op("y = transpose x")
                                  .store("y", dtype, {columns, rows})))
        << dtype;
}

TEST(Execution, ReducesAlongEachAxis) {
  for (auto [warps, dtype, op] :
       {std::tuple{1, "i8", "sum"}, {4, "f64", "sum"}, {32, "bf16", "max"}})
    for (int axis = 0; axis < 3; ++axis) {
      Shape shape = {4, 8, 16}, rest = shape;
      rest.erase(rest.begin() + axis);
      EXPECT_TRUE(runsCorrectly(
          Source(warps)
              .load("x", dtype, shape)
              .op(fmt::format("y = reduce_{} x axis({})", op, axis))
              .store("y", dtype, rest)))
          << dtype << ", axis " << axis;
    }
}

TEST(Execution, MultipliesEachDtypeOnEitherPath) {
  struct Case {
    int warps;
    const char *operand, *sum;
    int64_t m, n, k;
  };
  for (auto [warps, operand, sum, m, n, k] :
       {Case{1, "f16", "f32", 32, 16, 32}, Case{8, "bf16", "f32", 16, 8, 16},
        Case{4, "bf16", "f32", 32, 64, 32}, Case{4, "f16", "f32", 8, 8, 16},
        Case{2, "f8e4m3", "f32", 16, 4, 8}, Case{4, "f8e5m2", "f32", 1, 1, 1},
        Case{4, "i8", "i32", 4, 64, 32}, Case{1, "f32", "f32", 2, 1, 64},
        Case{32, "f64", "f64", 64, 32, 128}})
    EXPECT_TRUE(runsCorrectly(Source(warps)
                                  .load("a", operand, {m, k})
                                  .load("b", operand, {k, n})
                                  .load("c", sum, {m, n})
                                  .op("y = dot a, b, c")
                                  .store("y", sum, {m, n}),
                              optionsFor(80)))
        << operand << " " << m << "x" << n << "x" << k;
}

TEST(Execution, CountsDownToTheLeastInteger) {
  EXPECT_TRUE(runsCorrectly(R"(buffer out : i32[1]
scalar first : i32 = -2147483642
zero = const 0 : i32
total = for i from first to -2147483648 step -3 carry(sum = zero) {
  next = xor sum, i
  yield next
}
store out, total
)"));
}

TEST(Execution, EveryWarpSeesTheOldValueOfAnUpdateInPlace) {
  EXPECT_TRUE(runsCorrectly(R"(buffer counter : i32[1] = 7
buffer out : i32[128]
old = load counter
new = add old, old
store counter, new
copies = splat old : i32[128]
)" + wholeBlock("to", "out", "i32", {128}) +
                            "store_block to, copies\n"));
}

TEST(Execution, WhatComesOfAMaskedOffLaneHarmsNothing) {
  EXPECT_TRUE(runsCorrectly(R"(buffer in : f32[1] = 3
buffer out : i32[1]
scalar n : i32 = 12
zero = const 0 : i32
never = lt n, zero
unread = load in mask(never)
huge = log unread
whole = cast huge : i32
quotient = div whole, n
safe = where never, quotient, n
store out, safe
)"));
}

} // namespace
} // namespace tilefuzz::compiler
