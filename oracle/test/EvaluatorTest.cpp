// Evaluating a program while it grows, and watching it run.

#include "oracle/test/Kernel.h"
#include "program/Builder.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

using namespace program;

class Growing : public testing::Test {
protected:
  Program program;
  Builder builder{program, program.body.ops};
  Evaluator evaluator{program, 0, {}};

  Undefinedness evaluateLast() {
    return evaluator.evaluate(program.body.ops.back());
  }
  ValueId evaluated(ValueId value) {
    EXPECT_FALSE(evaluateLast());
    return value;
  }
};

TEST_F(Growing, ParametersMayBeAddedAndLengthened) {
  ValueId one = evaluated(builder.index(1));
  ValueId buffer = program.addBuffer(DType::I32, 1, {Recipe::values({5, 6})});
  ValueId second = evaluated(builder.emit(OpKind::AddPtr, {buffer, one}));
  ValueId loaded = builder.emit(OpKind::Load, {second});
  EXPECT_TRUE(evaluateLast());
  program.parameters.back().elements = 2;
  EXPECT_EQ(evaluator.tile(evaluated(loaded), 0).describe(0), "6");

  ValueId scalar = program.addScalar(DType::I32, {Recipe::constant(9)});
  EXPECT_EQ(evaluator.summary(scalar).greatest, 9);
}

TEST_F(Growing, AStoreThatWasTakenBackLeavesNoTrace) {
  ValueId out = program.addBuffer(DType::I32, 1, {Recipe()});
  ValueId one = evaluated(builder.index(1));
  Evaluator::Checkpoint before = evaluator.checkpoint();
  builder.store(OpKind::Store, {out, one});
  EXPECT_FALSE(evaluateLast());
  EXPECT_TRUE(evaluateLast());
  evaluator.rollBack(before);
  EXPECT_FALSE(evaluateLast());
}

constexpr std::string_view counting = R"(launch grid(2, 2)
y = program_id axis(1)
r = for i from 3 to 5 step 1 carry(sum = y) {
  next = add sum, i
  yield next
})";

TEST(Evaluator, ALoopBodyMayRunOnTheFirstTripBeforeTheWholeLoopDoes) {
  Program program = parseLines(counting);
  Evaluator evaluator(program, 0, {});
  for (const Op &op : llvm::drop_end(program.body.ops))
    ASSERT_FALSE(evaluator.evaluate(op));
  const Op &loop = program.body.ops.back();
  evaluator.enterLoop(loop);
  ASSERT_FALSE(evaluator.evaluate(loop.regions[0].ops[0]));
  EXPECT_EQ(evaluator.tile(valueNamed(program, "next"), 1).describe(0), "3");
  EXPECT_EQ(evaluator.tile(valueNamed(program, "next"), 2).describe(0), "4");
  ASSERT_FALSE(evaluator.evaluate(loop));
  Summary result = evaluator.summary(loop.result());
  EXPECT_EQ(std::pair(result.least, result.greatest), std::pair(7.0, 8.0));
}

/// Counts the steps of Collatz's sequence from 6 down to 1.
constexpr std::string_view collatz = R"(one = const 1 : i32
six = const 6 : i32
zero = const 0 : i32
go = gt six, one
last, r = while go carry(n = six, steps = zero) {
  count = add steps, one
  low = and n, one
  odd = cast low : i1
  next = if odd {
    twice = add n, n
    thrice = add twice, n
    up = add thrice, one
    yield up
  } else {
    down = shr n, one
    yield down
  }
  again = gt next, one
  yield again, next, count
})";

TEST(Evaluator, AWhileRunsUntilItYieldsZeroAndAnIfTakesOneBranch) {
  EXPECT_EQ(allowed(collatz), "8");
}

TEST(Evaluator, AWhileMayBeEnteredAsAForIs) {
  Program program = parseLines(collatz);
  Evaluator evaluator(program, 0, {});
  for (const Op &op : llvm::drop_end(program.body.ops))
    ASSERT_FALSE(evaluator.evaluate(op));
  evaluator.enterLoop(program.body.ops.back());
  EXPECT_EQ(evaluator.tile(valueNamed(program, "n"), 0).describe(0), "6");
}

TEST(Evaluator, TheObserverSeesEveryTripAndMayChangeAValue) {
  Program program = parseLines(counting);
  std::vector<Bits> seen;
  Prediction prediction(program, 0, {}, [&](const Definition &at, Tile &tile) {
    if (at.value == valueNamed(program, "y") && at.instance == 0)
      tile = tile.withLane(0, 100);
    if (at.value == valueNamed(program, "next"))
      seen.push_back(tile.representative(0));
  });
  EXPECT_THAT(seen, testing::ElementsAre(103, 107, 3, 7, 4, 8, 4, 8));
}

} // namespace
} // namespace tilefuzz::oracle
