// The reducers that remove ops, each alone on a small case.

#include "harness/reduce/test/Predicates.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::minimizer {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string chain = R"(
buffer x : i32[1] = 3
buffer y : i32[1]
first = load x
square = mul first, first
minus = neg square
sum = add minus, first
store y, sum
)";

const std::string loop = R"(
buffer x : i32[1] = 3
buffer y : i32[1]
first = load x
total = for i from 10 to 40 step 10 carry(sum = first) {
  mixed = xor sum, i
  yield mixed
}
store y, total
)";

TEST(CleanUp, FoldsIndicesAndMergesDuplicates) {
  EXPECT_THAT(reduce(cleanUp, R"(
buffer y : i32[8]
two = const 2 : i32
three = const 3 : i32
six = mul two, three
here = addptr y, six
pid = program_id axis(0)
again = program_id axis(0)
twice = add pid, again
store here, twice
)"),
              AllOf(HasSubstr("six = const 6"), HasSubstr("add pid, pid")));
}

TEST(CleanUp, DoesNotFoldALargeUnsignedNumberAsANegativeOne) {
  std::string cleaned = reduce(cleanUp, R"(
buffer y : u64[1]
most = const 18446744073709551615 : u64
two = const 2 : u64
half = div most, two
store y, half
)");
  EXPECT_EQ(storedBy(parse("tile 1\n" + cleaned)),
            std::vector<Bits>{INT64_MAX});
}

TEST(DropStores, KeepsTheOneThatIsNeeded) {
  EXPECT_THAT(reduce(dropStores, R"(
buffer p : i32[1]
buffer q : i32[1]
buffer r : i32[1]
one = const 1 : i32
store p, one
store q, one
store r, one
)",
                     mentions("store q")),
              AllOf(Not(HasSubstr("store p")), Not(HasSubstr("store r"))));
}

TEST(StoreIntermediates, BisectsALongChain) {
  std::string text = "buffer x : f32[1] = 1\nbuffer y : f32[1]\nn0 = load x\n";
  for (int link = 1; link < 64; ++link)
    text += fmt::format("n{} = neg n{}\n", link, link - 1);
  int tests = 0;
  EXPECT_THAT(reduce(storeIntermediates, text + "store y, n63\n",
                     [&](const Program &candidate) {
                       ++tests;
                       return mentions("n37 =")(candidate);
                     }),
              HasSubstr("store out, n37"));
  EXPECT_LE(tests, 7);
}

TEST(StoreIntermediates, GivesEachTripOfEachInstanceItsOwnPlace) {
  EXPECT_THAT(reduce(storeIntermediates, R"(
launch grid(2)
buffer y : i32[2]
pid = program_id axis(0)
total = for i from 10 to 40 step 10 carry(sum = pid) {
  minus = neg i
  next = add sum, minus
  yield next
}
here = addptr y, pid
store here, total
)",
                     mentions("minus")),
              AllOf(HasSubstr("buffer out : i32[6]"), Not(HasSubstr("carry"))));
}

TEST(Slice, LoadsWhatTheOracleComputedForTheOperands) {
  EXPECT_THAT(reduce(sliceBelowStores, chain, mentions("add")),
              AllOf(HasSubstr("buffer a : i32[1] = -9"),
                    HasSubstr("sum = add a_value, first")));
}

TEST(LoadValues, RecordsAValueForEachInstance) {
  EXPECT_THAT(reduce(loadValues, R"(
launch grid(3)
buffer y : i32[3]
pid = program_id axis(0)
square = mul pid, pid
minus = neg square
here = addptr y, pid
store here, minus
)"),
              HasSubstr("i32[3] = values(0, -1, -4)"));
}

TEST(Bypass, LeavesTheOpThatIsNeeded) {
  EXPECT_THAT(
      reduce(bypassOps, chain, mentions("neg")),
      AllOf(HasSubstr("minus = neg first"), HasSubstr("store y, minus")));
}

TEST(UseConstants, TakesTheValueThatTheOracleComputed) {
  EXPECT_THAT(reduce(useConstants, chain), HasSubstr("const -6 : i32"));
}

TEST(UseConstants, ReplacesAScalarParameter) {
  EXPECT_THAT(
      reduce(useConstants, "buffer y : i32[1]\nscalar n : i32 = 7\nstore y, n"),
      AllOf(HasSubstr("const 7"), Not(HasSubstr("scalar"))));
}

TEST(InlineLoops, KeepsTheFirstTrip) {
  EXPECT_THAT(reduce(inlineLoops, loop), HasSubstr("xor first, c10"));
}

TEST(InlineLoops, PeelsTheLastTripWithWhatWasCarriedIntoIt) {
  EXPECT_THAT(reduce(inlineLoops, loop, mentions("const 30")),
              AllOf(HasSubstr(fmt::format("i32[1] = {}", 3 ^ 10 ^ 20)),
                    Not(HasSubstr("for"))));
}

TEST(UnrollLoops, FeedsTheFirstTripToTheSecond) {
  EXPECT_THAT(reduce(unrollLoops, loop), HasSubstr("xor mixed, c20"));
}

TEST(DropCarries, GivesTheBodyTheInitialValue) {
  EXPECT_THAT(reduce(dropCarries, loop), HasSubstr("xor first, i"));
}

TEST(ShortenLoops, KeepsTheStepThatIsNeeded) {
  EXPECT_THAT(reduce(shortenLoops, loop), HasSubstr("from 0 to 1 step 1"));
  EXPECT_THAT(reduce(shortenLoops, loop, mentions("step 10")),
              HasSubstr("from 10 to 20 step 10"));
}

} // namespace
} // namespace tilefuzz::harness::minimizer
