// Compiled programs do what the language says, at the sizes where the compiler
// changes its approach. Inputs are small whole numbers, so all is exact.

#include "compiler/test/Fixture.h"

#include <fmt/format.h>

namespace tilefuzz::compiler {
namespace {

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

TEST(Execution, MultipliesWithTheInstructionsOfEachArchitecture) {
  constexpr const char *fma = "fma.rn.f32";
  struct Row {
    int arch;
    const char *f16, *bf16, *tf32, *i8, *e4m3, *e5m2;
  };
  constexpr Row ampere = {80,
                          "m16n8k16.row.col.f32.f16",
                          "m16n8k16.row.col.f32.bf16",
                          "m16n8k8.row.col.f32.tf32",
                          "m16n8k32.row.col.s32.s8",
                          "m16n8k16.row.col.f32.f16",
                          "m16n8k16.row.col.f32.f16"};
  constexpr const char *turingF16 = "m16n8k8.row.col.f32.f16";
  std::vector<Row> rows = {
      {70, fma, fma, fma, "mul.wide.s16", fma, fma},
      {75, turingF16, fma, fma, "m8n8k16.row.col.s32.s8", turingF16, turingF16},
      ampere};
  for (int arch : {89, 90, 100, 120})
    rows.push_back({arch, ampere.f16, ampere.bf16, ampere.tf32, ampere.i8,
                    "m16n8k32.row.col.f32.e4m3", "m16n8k32.row.col.f32.e5m2"});
  for (auto [arch, f16, bf16, tf32, i8, e4m3, e5m2] : rows)
    for (auto [operand, sum, how, instruction] :
         {std::tuple{"f16", "f32", "", f16},
          {"bf16", "f32", "", bf16},
          {"f32", "f32", " precision(tf32)", tf32},
          {"i8", "i32", "", i8},
          {"f8e4m3", "f32", "", e4m3},
          {"f8e5m2", "f32", "", e5m2}}) {
      program::Program program =
          parseStatements(Source(4)
                              .load("a", operand, {32, 64})
                              .load("b", operand, {64, 16})
                              .load("c", sum, {32, 16})
                              .op(fmt::format("y = dot a, b, c{}", how))
                              .store("y", sum, {32, 16}));
      Result result = Compiler(optionsFor(arch)).compile(program);
      EXPECT_THAT(result.artifact.ptx, testing::HasSubstr(instruction)) << arch;
      EXPECT_TRUE(runsCorrectly(program, result)) << operand;
    }
}

TEST(Execution, PipelinesLoopsOfAnyLengthUpToTheLargestCounter) {
  for (int stages : {2, 3, 5})
    for (int trips : {0, 1, 2, 7}) {
      program::Program program = parseStatements(
          fmt::format(R"(buffer x : i32[{0}] = whole(seed 1, -9, 9)
buffer out : i32[256]
scalar first : i32 = {1}
{2}{3}zeros = const 0 : i32[256]
total, last = for i from first to 2147483647 step 1000 stages({4}) carry(sum = zeros, at = source) {{
  part = load_block at
  more = add sum, part
  next = advance at offsets(256)
  yield more, next
}}
store_block target, total
)",
                      std::max(trips, 1) * 256, INT32_MAX - 1000 * trips,
                      wholeBlock("source", "x", "i32", {256}),
                      wholeBlock("target", "out", "i32", {256}), stages));
      Result result = Compiler(optionsFor(80)).compile(program);
      EXPECT_THAT(result.artifact.ptx, testing::HasSubstr("cp.async.ca"));
      EXPECT_TRUE(runsCorrectly(program, result))
          << stages << " stages, " << trips << " trips";
    }
}

TEST(Execution, MultipliesBatchesOnEitherPath) {
  for (auto [warps, operand, batch, m, n, k] :
       {std::tuple{1, "f16", 2, 16, 16, 32},
        {8, "bf16", 2, 32, 16, 16},
        {4, "f16", 8, 16, 8, 16},
        {4, "f32", 4, 2, 8, 4},
        {32, "f32", 4, 32, 16, 64}})
    EXPECT_TRUE(runsCorrectly(Source(warps)
                                  .load("a", operand, {batch, m, k})
                                  .load("b", operand, {batch, k, n})
                                  .load("c", "f32", {batch, m, n})
                                  .op("y = dot a, b, c")
                                  .store("y", "f32", {batch, m, n})))
        << operand << " on " << warps << " warps";
}

TEST(Execution, FlipsRegistersLanesAndWarps) {
  for (const auto &[warps, dtype, shape] :
       {std::tuple{4, "i64", Shape{4, 2, 32, 4}},
        {32, "f64", Shape{2, 64, 1, 64}}})
    for (int axis = 0; axis < 4; ++axis)
      EXPECT_TRUE(
          runsCorrectly(Source(warps)
                            .load("x", dtype, shape)
                            .op(fmt::format("y = flip x axis({})", axis))
                            .store("y", dtype, shape)))
          << dtype << ", axis " << axis;
}

TEST(Execution, SplitsAndJoinsWhereverThePairsLie) {
  for (int64_t pairs : {1, 16, 512})
    EXPECT_TRUE(runsCorrectly(
        Source(4)
            .load("x", "f16", {2 * pairs})
            .op(fmt::format("both = reshape x : f16[{}, 2]", pairs))
            .op("even, odd = split both")
            .op("y = join odd, even")
            .store("y", "f16", {pairs, 2})))
        << pairs;
  EXPECT_TRUE(runsCorrectly(Source(2)
                                .load("x", "i8", {2})
                                .op("first, second = split x")
                                .op("y = join second, first")
                                .store("y", "i8", {2})));
}

TEST(Execution, GathersInOneRoundOrSeveral) {
  for (auto [source, result, axis] : {std::tuple{Shape{4, 8}, Shape{4, 64}, 1},
                                      {Shape{512, 32}, Shape{8, 32}, 0}})
    EXPECT_TRUE(runsCorrectly(
        Source(8)
            .load("x", "f64", source)
            .load("i", "i32", result,
                  fmt::format("whole(seed 9, 0, {})", source[axis] - 1))
            .op(fmt::format("y = gather x, i axis({})", axis))
            .store("y", "f64", result)))
        << axis;
}

TEST(Execution, ReadsUnsignedIntegersAsUnsigned) {
  for (const char *dtype : {"u8", "u64"})
    EXPECT_TRUE(runsCorrectly(
        Source(1)
            .load("a", dtype, {64}, "edges(seed 1)")
            .load("b", dtype, {64}, "edges(seed 2)")
            .op(fmt::format("one = const 1 : {}[64]", dtype))
            .op("odd = or b, one\nquotient = div a, odd\nrest = rem a, odd")
            .op("half = shr a, one\nsame = abs b\nless = lt a, b")
            .op("low = min half, same\nhigh = max rest, same")
            .op("chosen = where less, low, high\ny = xor chosen, quotient")
            .store("y", dtype, {64})))
        << dtype;
}

// Every warp holds a copy of the tile, and its registers repeat one address.
TEST(Execution, AnAtomicCountsEachElementOnce) {
  for (const char *dtype : {"u32", "i64", "f16", "f32", "f64"})
    for (int elements : {8, 512})
      EXPECT_TRUE(runsCorrectly(fmt::format(R"(buffer total : {0}[1] = 3
to = splat total : ptr<{0}>[{1}]
ones = const 1 : {0}[{1}]
atomic_add to, ones
index = range : i32[{1}]
five = const 5 : i32[{1}]
first = lt index, five
atomic_add to, ones mask(first)
)",
                                            dtype, elements)))
          << dtype << " " << elements;
}

TEST(Execution, AtomicsKnowTheSignOfTheirType) {
  for (const char *op : {"min", "max", "and", "or", "xor"})
    for (const char *dtype : {"i32", "u64"})
      EXPECT_TRUE(runsCorrectly(
          fmt::format(R"(buffer in : {0}[32] = edges(seed 1)
buffer out : {0}[32] = edges(seed 2)
index = range : i32[32]
base = splat out : ptr<{0}>[32]
to = addptr base, index
{2}x = load_block from
atomic_{1} to, x
)",
                      dtype, op, wholeBlock("from", "in", dtype, {32}))))
          << op << " " << dtype;
}

TEST(Execution, ADescriptorPadsWhatItLoadsAndClipsWhatItStores) {
  EXPECT_TRUE(runsCorrectly(R"(buffer in : f32[6 * 8] = whole(seed 1, 1, 9)
buffer out : f32[7 * 12]
from = descriptor in shape(6, 5) strides(8, 1) : desc<f32>[8, 8]
to = descriptor out shape(7, 8) strides(12, 1) : desc<f32>[8, 8]
x = load_desc from offsets(-1, 4)
store_desc to, x offsets(2, 4)
)"));
}

// Each side and each turn goes through shared memory, and the sides end in
// different layouts.
TEST(Execution, BranchesAndLoopsPassTilesAndBlockPointers) {
  EXPECT_TRUE(runsCorrectly(R"(buffer in : i32[16 * 64] = whole(seed 1, -9, 9)
buffer out : i32[16 * 16]
scalar n : i32 = 3
inputs {
  n = 0
}
start = block_ptr in shape(64, 16) strides(16, 1) offsets(0, 0) : block<i32>[16, 16]
first = load_block start
zero = const 0 : i32
one = const 1 : i32
go = lt zero, n
count, last, result = while go carry(i = zero, at = start, x = first) {
  bit = and i, one
  even = eq bit, zero
  moved, y = if even {
    down = advance at offsets(16, 0)
    turned = transpose x
    yield down, turned
  } else {
    flipped = flip x axis(0)
    yield at, flipped
  }
  more = load_block moved
  sum = add y, more
  next = add i, one
  again = lt next, n
  yield again, next, moved, sum
}
)" + wholeBlock("to", "out", "i32", {16, 16}) +
                            "store_block to, result\n"));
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
