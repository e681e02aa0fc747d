// The reducers on branches, `while` loops, loop options and combiners.

#include "harness/reduce/test/Predicates.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::minimizer {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string choice = R"(
buffer x : i32[1] = 3
buffer y : i32[1]
first = load x
below = lt first, first
picked = if below {
  minus = neg first
  yield minus
} else {
  square = mul first, first
  yield square
}
store y, picked
)";

/// Its counter is not the first value that it carries.
const std::string countdown = R"(
buffer x : i32[1] = 5
buffer y : i32[1]
first = load x
zero = const 0 : i32
one = const 1 : i32
three = const 3 : i32
go = gt three, zero
power, rest = while go carry(product = first, left = three) {
  tripled = mul product, three
  fewer = sub left, one
  again = gt fewer, zero
  yield again, tripled, fewer
}
store y, power
)";

const std::string recurrence = R"(
buffer x : i32[4] = values(1, 2, 3, 4)
buffer y : i32[4]
from = block_ptr x shape(4) strides(1) offsets(0) : block<i32>[4]
to = block_ptr y shape(4) strides(1) offsets(0) : block<i32>[4]
terms = load_block from
rates = neg terms
states, decays = scan terms, rates axis(0) reverse combine(x1, a1, x2, a2) {
  kept = mul x1, a2
  state = add kept, x2
  decay = mul a1, a2
  yield state, decay
}
store_block to, states
)";

const std::string product = R"(
buffer y : i32[1]
buffer z : i32[1]
outside = const 1 : i32
steps = range start(1) : i32[4]
all = reduce steps axis(0) combine(p, q) {
  inside = const 1 : i32
  both = mul p, q
  more = add both, p
  most = add more, q
  same = min inside, inside
  scaled = mul most, same
  yield scaled
}
sum = add all, outside
store y, sum
)";

TEST(InlineBranches, TriesTheBranchThatRanFirst) {
  EXPECT_THAT(reduce(inlineBranches, choice), HasSubstr("store y, square"));
  EXPECT_THAT(reduce(inlineBranches, choice, mentions("neg")),
              HasSubstr("store y, minus"));
}

TEST(StoreIntermediates, StoresFromInsideABranch) {
  EXPECT_THAT(reduce(storeIntermediates, choice, mentions("mul")),
              AllOf(HasSubstr("store out, square"), Not(HasSubstr("neg"))));
}

TEST(UseConstants, ReachesTheConditionOfABranch) {
  EXPECT_THAT(reduce(useConstants, choice, hasFeatures({"if"})),
              HasSubstr("if zero"));
}

TEST(InlineLoops, KeepsTheFirstOrTheLastOrNoTripOfAWhile) {
  EXPECT_THAT(reduce(inlineLoops, countdown), HasSubstr("mul first, three"));
  EXPECT_THAT(reduce(inlineLoops, countdown, mentions("= 45")),
              Not(HasSubstr("while")));
  EXPECT_THAT(reduce(inlineLoops, countdown, mentions("store y, first")),
              Not(HasSubstr("while")));
}

TEST(ShortenLoops, RunsAWhileOnceWithoutItsCounter) {
  auto triplesOnce = [](const Program &program) {
    return storedBy(program) == std::vector<Bits>{15};
  };
  EXPECT_THAT(reduce(shortenLoops, countdown, triplesOnce),
              AllOf(HasSubstr("while"), Not(HasSubstr("sub"))));
}

TEST(StoreIntermediates, GivesEachTripOfAWhileItsOwnPlace) {
  Program stored = parse("tile 1\n" + reduce(storeIntermediates, countdown,
                                             hasFeatures({"mul", "while"})));
  EXPECT_THAT(storedBy(stored), testing::Contains(135));
}

TEST(LoadValues, RecordsAValueForEachTripOfAWhile) {
  EXPECT_THAT(reduce(loadValues, countdown, mentions("values(135, 45, 15)")),
              Not(HasSubstr("tripled")));
}

TEST(DropCarries, NeverOffersAnEndlessWhile) {
  EXPECT_THAT(reduce(dropCarries, countdown),
              AllOf(HasSubstr("mul first, three"), HasSubstr("sub left, one")));
}

TEST(DropOptions, LeavesTheLoopOptionThatIsNeeded) {
  EXPECT_THAT(reduce(dropOptions, R"(
buffer y : i32[4]
for i from 0 to 4 step 1 stages(3) unroll(4) flatten specialize {
  here = addptr y, i
  store here, i
}
)",
                     hasFeatures({"for.unroll"})),
              HasSubstr(" unroll(2) {"));
}

TEST(DropOptions, MakesAScanRunForward) {
  EXPECT_THAT(reduce(dropOptions, recurrence), Not(HasSubstr("reverse")));
}

TEST(SimplifyCombiners, PrefersTheSumThatNeedsNoCombiner) {
  EXPECT_THAT(reduce(simplifyCombiners, product),
              HasSubstr("reduce_sum steps axis(0)"));
  EXPECT_THAT(reduce(simplifyCombiners, product, hasFeatures({"reduce"})),
              AllOf(HasSubstr("add p, q"), Not(HasSubstr("mul"))));
}

TEST(SimplifyCombiners, DropsOneTileOfAPair) {
  EXPECT_THAT(reduce(simplifyCombiners, recurrence),
              AllOf(HasSubstr("states = scan terms axis(0) reverse"),
                    HasSubstr("combine(x1, x2)"), HasSubstr("add x1, x2")));
}

TEST(CleanUp, KeepsTheConstantsOfACombinerInsideIt) {
  EXPECT_THAT(
      reduce(cleanUp, product + "again = const 1 : i32\nstore z, again\n"),
      AllOf(HasSubstr("inside = const 1"), HasSubstr("store z, outside")));
}

} // namespace
} // namespace tilefuzz::harness::minimizer
