// What the engine promises, whatever the reducers propose.

#include "harness/reduce/Size.h"
#include "harness/reduce/test/Predicates.h"
#include "oracle/Oracle.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::minimizer {
namespace {

Program attention() {
  Program program = parseFile("corpus/field/masked-where-inf-dot.tile");
  program.description.clear();
  return program;
}

const Fails needsMaskedDot = hasFeatures({"dot.f16", "load.mask", "where.inf"});

TEST(Search, TestsOnlyValidDefinedAndUnseenPrograms) {
  std::set<std::string> seen = {print(attention())};
  Minimized result = minimizeWith(attention(), [&](const Program &candidate) {
    EXPECT_FALSE(verify(candidate));
    EXPECT_FALSE(oracle::Prediction(candidate, 0, {}).undefined());
    EXPECT_TRUE(seen.insert(print(candidate)).second);
    return needsMaskedDot(candidate);
  });
  EXPECT_TRUE(result.finished);
  EXPECT_EQ(result.tests, seen.size() - 1);
  EXPECT_TRUE(seen.contains(print(result.program)));
}

TEST(Search, ReturnsTheOriginalWhenNothingElseFails) {
  Minimized result =
      minimizeWith(attention(), [](const Program &) { return false; });
  EXPECT_TRUE(result.finished);
  EXPECT_EQ(print(result.program), print(attention()));
}

TEST(Search, ReportsEverSmallerProgramsAndEndsOnTheLast) {
  Program last = attention();
  MinimizeOptions options;
  options.onProgress = [&](const Program &best, std::string_view, int) {
    EXPECT_LT(sizeOf(best), sizeOf(last));
    last = best;
  };
  Minimized result = minimizeWith(attention(), needsMaskedDot, options);
  EXPECT_EQ(print(result.program), print(last));
}

TEST(Search, StopsWithTheBestSoFar) {
  std::string first;
  int testsThen = 0;
  MinimizeOptions options;
  options.onProgress = [&](const Program &best, std::string_view, int tests) {
    first = print(best);
    testsThen = tests;
  };
  options.shouldStop = [&] { return !first.empty(); };
  Minimized result = minimizeWith(attention(), needsMaskedDot, options);
  EXPECT_FALSE(result.finished);
  EXPECT_EQ(print(result.program), first);
  EXPECT_EQ(result.tests, testsThen);
}

TEST(Search, GivesOneResultForAnyNumberOfJobsEachOnItsOwnLane) {
  std::array<std::atomic<bool>, 4> busy = {};
  auto fails = [&](const Program &candidate, int lane) {
    EXPECT_FALSE(busy.at(lane).exchange(true));
    std::this_thread::yield();
    bool answer = needsMaskedDot(candidate);
    busy.at(lane) = false;
    return answer;
  };
  std::string alone = print(minimize(attention(), fails, {}).program);
  for (int jobs : {2, 4})
    EXPECT_EQ(print(minimize(attention(), fails, {.jobs = jobs}).program),
              alone);
}

TEST(Search, PassesOnThePredicatesException) {
  auto fails = [](const Program &) -> bool { throw std::domain_error("lost"); };
  for (int jobs : {1, 3})
    EXPECT_THROW(minimizeWith(attention(), fails, {.jobs = jobs}),
                 std::domain_error);
}

TEST(Search, DoesNotFoldAwayWhatTheFailureNeeds) {
  Program program = parse(R"(tile 1
buffer x : i32[1] = 5
buffer out : i32[1]
one = const 1 : i32
loaded = load x
same = mul loaded, one
negated = neg same
store out, negated
)");
  std::string text = print(minimizeWith(program, [](const Program &candidate) {
                             return mentions("mul loaded, one")(candidate);
                           }).program);
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("neg")));
}

} // namespace
} // namespace tilefuzz::harness::minimizer
