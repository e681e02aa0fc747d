// Atomics that fetch or exchange, and what the order of instances leaves open.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

/// Whether the launch may leave these i32s in its buffers.
bool mayLeave(const Prediction &prediction,
              const std::vector<std::vector<int32_t>> &buffers) {
  EXPECT_EQ(whyUndefined(prediction), "defined");
  program::Memory memory = prediction.inputs();
  for (auto [bytes, numbers] : llvm::zip_equal(memory, buffers))
    for (auto [index, number] : llvm::enumerate(numbers))
      writeElement(bytes, DType::I32, int64_t(index), uint32_t(number));
  return prediction.compare(memory).empty();
}

TEST(Fetches, ALaneWithAnAddressOfItsOwnFindsTheContents) {
  for (auto [op, after] :
       std::initializer_list<std::pair<const char *, std::vector<int32_t>>>{
           {"atomic_add ps, i", {5, 2}},
           {"atomic_xchg ps, i", {0, 1}},
           {"atomic_cas ps, i expected(five)", {0, 1}},
           {"atomic_cas ps, five expected(i)", {5, 5}}}) {
    program::Program program = parseLines(fmt::format(R"(
      buffer cells : i32[2] = values(5, 1)
      buffer out : i32[2]
      i = range : i32[2]
      five = const 5 : i32[2]
      cb = splat cells : ptr<i32>[2]
      ps = addptr cb, i
      found = {} fetch
      ob = splat out : ptr<i32>[2]
      os = addptr ob, i
      store os, found)",
                                                      op));
    Prediction prediction(program, 0, {}, {}, Reading::Strict);
    EXPECT_TRUE(mayLeave(prediction, {after, {5, 1}})) << op;
    EXPECT_FALSE(mayLeave(prediction, {after, {5, 2}})) << op;
    EXPECT_FALSE(mayLeave(prediction, {{7, after[1]}, {5, 1}})) << op;
    EXPECT_TRUE(staysInside(program, 0, {}, 1));
  }
}

TEST(Fetches, ATicketLeavesOpenOnlyWhatDependsOnIt) {
  program::Program program = parseLines(R"(launch grid(2)
    buffer counter : i32[1] = 0
    buffer queue : i32[3] = -1
    buffer tickets : i32[3] = -1
    buffer own : i32[2]
    id = program_id axis(0)
    one = const 1 : i32
    ticket = atomic_add counter, one fetch
    slot = addptr queue, ticket
    store slot, id
    kept = addptr tickets, id
    store kept, ticket
    mine = addptr own, id
    store mine, id)");
  Prediction prediction(program, 0, {});
  EXPECT_TRUE(mayLeave(prediction, {{2}, {0, 1, -1}, {0, 1, -1}, {0, 1}}));
  EXPECT_TRUE(mayLeave(prediction, {{2}, {1, 0, -1}, {1, 0, -1}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{1}, {1, 0, -1}, {1, 0, -1}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{2}, {1, 0, -1}, {1, 0, 0}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{2}, {1, 0, -1}, {1, 0, -1}, {1, 0}}));
  EXPECT_EQ(prediction.tightness().undecided, 4);
  EXPECT_TRUE(Prediction(program, 0, {}, {}, Reading::Strict).undefined());
}

/// Each instance takes the lock at `id * spacing`, appends its digit to the
/// number behind it, and then stores a result of its own.
program::Program underALock(int spacing) {
  return parseLines(fmt::format(R"(launch grid(2)
    buffer locks : i32[2] = 0
    buffer numbers : i32[2] = 7
    buffer own : i32[2]
    id = program_id axis(0)
    zero = const 0 : i32
    one = const 1 : i32
    ten = const 10 : i32
    spacing = const {} : i32
    group = mul id, spacing
    lock = addptr locks, group
    first = atomic_cas lock, one expected(zero) fetch
    taken = eq first, one
    while taken {{
      next = atomic_cas lock, one expected(zero) fetch
      still = eq next, one
      yield still
    }}
    number = addptr numbers, group
    before = load number
    shifted = mul before, ten
    after = add shifted, id
    store number, after
    barrier
    atomic_xchg lock, zero
    mine = addptr own, id
    store mine, id)",
                                spacing));
}

TEST(Locks, WhatOneGuardsMayComeInAnyOrderAndTheRestIsJudged) {
  Prediction prediction(underALock(0), 0, {});
  EXPECT_TRUE(mayLeave(prediction, {{0, 0}, {701, 7}, {0, 1}}));
  EXPECT_TRUE(mayLeave(prediction, {{0, 0}, {710, 7}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{0, 0}, {701, 8}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{0, 0}, {701, 7}, {0, 0}}));
  EXPECT_THAT(prediction.warnings(), testing::IsEmpty());
}

TEST(Locks, OneThatNoOtherInstanceWantsLeavesNothingOpen) {
  Prediction prediction(underALock(1), 0, {});
  EXPECT_TRUE(mayLeave(prediction, {{0, 0}, {70, 71}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{0, 0}, {70, 70}, {0, 1}}));
  EXPECT_FALSE(mayLeave(prediction, {{0, 1}, {70, 71}, {0, 1}}));
}

TEST(Atomics, TheExtremeOfFloatsIsExactAcrossSigns) {
  for (auto [op, extreme] :
       {std::pair("atomic_max", "2.5"), {"atomic_min", "-8"}})
    EXPECT_EQ(
        allowed("buffer total : f32[1] = -1\n" +
                withInputs({{"x", "f32", 1, 4, "values(-8, 2.5, -0.5, 1)"}},
                           fmt::format("p = splat total : ptr<f32>[1, 4]\n"
                                       "{} p, x\nbarrier\nr = load total",
                                       op))),
        extreme);
}

} // namespace
} // namespace tilefuzz::oracle
