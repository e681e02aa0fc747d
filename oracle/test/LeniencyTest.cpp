// What is wrong only by the letter gets a warning, and what an output depends
// on is the kernel's fault.

#include "oracle/test/Kernel.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

using Concern = program::Diagnostic::Concern;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

/// Its ops end on line 16. `m` is 1 in the first three of four lanes, and `rs`
/// points to `x` backwards.
constexpr std::string_view prologue = R"(buffer x : i32[4] = values(1, 2, 3, 4)
buffer out : i32[4] = 0
i = range : i32[4]
zero = const 0 : i32[4]
three = const 3 : i32[4]
m = lt i, three
j = sub three, i
xb = splat x : ptr<i32>[4]
xs = addptr xb, i
rs = addptr xb, j
ob = splat out : ptr<i32>[4]
os = addptr ob, i
v = load xs
holed = load xs mask(m)
)";

Prediction predict(std::string_view ops, int instances = 1,
                   Reading reading = Reading::Lenient) {
  return {parseLines(
              fmt::format("launch grid({})\n{}{}", instances, prologue, ops)),
          0,
          {},
          {},
          reading};
}

std::vector<int64_t> contents(const Prediction &prediction, size_t buffer = 1) {
  EXPECT_EQ(whyUndefined(prediction), "defined");
  program::Memory memory = prediction.representative();
  EXPECT_THAT(prediction.compare(memory), IsEmpty());
  std::vector<int64_t> numbers;
  numbers.reserve(4);
  for (int64_t index = 0; index < 4; ++index)
    numbers.push_back(decodeInteger(
        DType::I32, readElement(memory[buffer], DType::I32, index)));
  return numbers;
}

std::vector<std::pair<int, Concern>> warningsOf(const Prediction &prediction) {
  std::vector<std::pair<int, Concern>> found;
  for (const program::Diagnostic &warning : prediction.warnings())
    found.emplace_back(warning.location.line, warning.concern);
  return found;
}

/// Expects that result and that one warning, and a strict refusal of its line.
void expectWarning(std::string_view ops, int line, Concern concern,
                   const std::vector<int64_t> &out) {
  SCOPED_TRACE(ops);
  Prediction prediction = predict(ops);
  EXPECT_EQ(contents(prediction), out);
  EXPECT_THAT(warningsOf(prediction), ElementsAre(std::pair(line, concern)));
  EXPECT_TRUE(predict(ops, 1, Reading::Strict).undefined());
}

TEST(MaskedLanes, AnOperandThatDecidesTheResultHidesThem) {
  for (auto [ops, last] : std::initializer_list<std::pair<const char *, int>>{
           {"p = gt holed, zero\nk = and m, p\nstore os, v mask(k)", 0},
           {"p = gt holed, zero\nn = not m\nk = or p, n\nstore os, v mask(k)",
            4},
           {"k = cast m : i32[4]\nr = mul holed, k\nstore os, r", 0},
           {"p = gt holed, zero\nr = where p, v, v\nstore os, r", 4}}) {
    Prediction prediction = predict(ops);
    EXPECT_THAT(contents(prediction), ElementsAre(1, 2, 3, last)) << ops;
    EXPECT_THAT(prediction.warnings(), IsEmpty()) << ops;
  }
}

TEST(MaskedLanes, AnOperandThatDoesNotDecideLeavesThemUndefined) {
  for (const char *ops :
       {"r = and holed, three", "r = or holed, three", "r = mul holed, three"})
    EXPECT_THAT(whyUndefined(predict(fmt::format("{}\nstore os, r", ops))),
                StartsWith("18: 'store' writes out[3] from a lane"));
}

TEST(MaskedLanes, AFloatZeroHidesThemWithAWarningOnlyIfAnOutputNeedsThat) {
  const std::string factors = "w = cast holed : f32[4]\nd = cast j : f32[4]\n";
  const std::string product = factors + "p = mul w, d\nr = cast p : i32[4]\n";
  expectWarning(product + "store os, r", 19, Concern::ZeroTimesUndefined,
                {3, 4, 3, 0});
  EXPECT_THAT(predict(product + "store os, r mask(m)").warnings(), IsEmpty());

  auto dotOf = [&](std::string_view left, std::string_view right) {
    return factors + fmt::format("a = reshape {} : f32[1, 4]\n"
                                 "b = reshape {} : f32[4, 1]\n"
                                 "z = const 0 : f32[1, 1]\n"
                                 "p = dot a, b, z\n"
                                 "r = cast p : i32[1, 1]\n"
                                 "at = splat out : ptr<i32>[1, 1]\n"
                                 "store at, r",
                                 left, right);
  };
  expectWarning(dotOf("w", "d"), 22, Concern::ZeroTimesUndefined,
                {10, 0, 0, 0});
  expectWarning(dotOf("d", "w"), 22, Concern::ZeroTimesUndefined,
                {10, 0, 0, 0});
  EXPECT_THAT(whyUndefined(predict(dotOf("w", "w"))),
              StartsWith("25: 'store' writes out[0] from a lane"));
}

TEST(DiscardedLanes, ABrokenRuleThereIsAWarning) {
  expectWarning("q = div three, j\nstore os, q mask(m)", 17,
                Concern::DiscardedLane, {1, 1, 3, 0});
  expectWarning("q = div three, holed\nr = where m, q, v\nstore os, r", 17,
                Concern::DiscardedLane, {3, 1, 1, 4});
  expectWarning("n = sub j, v\nk = ge n, zero\ns = shl v, n\n"
                "store os, s mask(k)",
                19, Concern::DiscardedLane, {4, 2, 0, 0});
  expectWarning("g = gather v, v axis(0)\nstore os, g mask(m)", 17,
                Concern::DiscardedLane, {2, 3, 4, 0});
  expectWarning("a = cast three : f32[4]\nb = cast j : f32[4]\nq = div a, b\n"
                "r = cast q : i32[4]\nstore os, r mask(m)",
                20, Concern::DiscardedLane, {1, 1, 3, 0});
}

TEST(DiscardedLanes, OneThatReachesAnAccessBlamesTheOpThatBrokeTheRule) {
  EXPECT_EQ(
      whyUndefined(predict("q = div three, j\nr = add q, v\nstore os, r")),
      "17: 'div' divides by zero, and the 'store' on line 19 depends on "
      "that");
  EXPECT_THAT(
      whyUndefined(predict("q = rem i, j\np = addptr xb, q\nw = load p")),
      StartsWith("17: 'rem' divides by zero, and the 'load' on line 19"));
}

TEST(DiscardedLanes, OneThatIsGoneIsNotBlamedForAMaskedLane) {
  EXPECT_THAT(whyUndefined(predict("q = div three, j\nr = where m, q, v\n"
                                   "s = add r, holed\nstore os, s")),
              StartsWith("20: 'store' writes out[3] from a lane"));
}

TEST(Promises, AFalseOneIsAWarningOnItsOwnLine) {
  expectWarning("s = where m, i, zero\nh = hint s multiple(4) contiguous(4)\n"
                "store os, h",
                18, Concern::FalseHint, {0, 1, 2, 0});
  expectWarning("no = const 0 : i1\nassume no\nstore os, v", 18,
                Concern::FalseAssumption, {1, 2, 3, 4});
  EXPECT_THAT(predict("yes = const 1 : i1\nassume yes").warnings(), IsEmpty());
}

TEST(Promises, EachOpWarnsOnceHoweverOftenItRuns) {
  EXPECT_THAT(
      warningsOf(predict("for t from 0 to 3 {\nh = hint v multiple(2)\n}", 2)),
      ElementsAre(std::pair(18, Concern::FalseHint)));
}

TEST(Barriers, OrderTheAccessesOfOneInstance) {
  for (const auto &[ops, out] :
       std::initializer_list<std::pair<const char *, std::vector<int64_t>>>{
           {"s = add v, v\nstore xs, s\nbarrier\nw = load rs\nstore os, w",
            {8, 6, 4, 2}},
           {"barrier\nstore rs, v\nbarrier\nw = load xs\nstore os, w",
            {4, 3, 2, 1}},
           {"store os, v\nbarrier\nstore os, j mask(m)", {3, 2, 1, 4}},
           {"store os, v\nbarrier\natomic_add ob, v", {11, 2, 3, 4}},
           {"atomic_add ob, v\nbarrier\nw = load ob\nbarrier\nstore os, w",
            {10, 10, 10, 10}}})
    EXPECT_EQ(contents(predict(ops, 1, Reading::Strict)), out) << ops;
}

TEST(Barriers, LeaveOnlyTheLastValueAllowed) {
  Prediction prediction = predict("store os, v\nbarrier\nstore os, j mask(m)");
  program::Memory memory = prediction.representative();
  writeElement(memory[1], DType::I32, 0, 1);
  ASSERT_EQ(prediction.compare(memory).size(), 1);
  EXPECT_EQ(prediction.tightness().total(), 4);
}

TEST(Barriers, DoNotOrderInstances) {
  EXPECT_THAT(
      whyUndefined(predict("s = add v, v\nbarrier\nstore xs, s", 2)),
      StartsWith("15: 'load' reads x[0], which is also stored on line 19"));
}

TEST(Races, ALoadThatAnOutputDependsOnIsAtFault) {
  EXPECT_EQ(whyUndefined(predict("store xs, j\nw = load rs\nstore os, w")),
            "18: 'load' reads x[3], which is also stored on line 17, and the "
            "'store' on line 19 depends on that");
  EXPECT_THAT(whyUndefined(predict("store rs, v")),
              StartsWith("15: 'load' reads x[0], which is also stored on line "
                         "17, and the 'store'"));
}

TEST(Races, ALoadFromWhatALaterInstanceWritesIsAtFault) {
  EXPECT_THAT(whyUndefined(predict("id = program_id axis(0)\n"
                                   "late = cast id : i1\n"
                                   "if late {\nstore xs, zero\n} else {\n"
                                   "store os, v\n}",
                                   2)),
              StartsWith("15: 'load' reads x[0], which is also stored on line "
                         "20 (in instance 0)"));
}

TEST(Races, LanesThatNothingUsesAreHarmless) {
  // Only x[3] is overwritten, and only the other lanes of `v` are stored.
  Prediction prediction = predict("first = eq i, zero\n"
                                  "store rs, zero mask(first)\n"
                                  "store os, v mask(m)");
  EXPECT_THAT(contents(prediction), ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(contents(prediction, 0), ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(prediction.warnings(), IsEmpty());
}

TEST(Races, StoresOfOneValueAreHarmless) {
  EXPECT_THAT(contents(predict("store os, v\nstore os, v", 3)),
              ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(contents(predict("store ob, three")), ElementsAre(3, 0, 0, 0));
  EXPECT_THAT(contents(predict("store xs, v\nw = load rs\nstore os, w", 2)),
              ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(whyUndefined(predict("store ob, v")),
              StartsWith("17: 'store' writes out[0], which is also stored"));
}

TEST(Races, AnOrderThatTargetsKeepButDoNotPromiseIsAWarning) {
  expectWarning("store xs, j\nw = load xs\nstore os, w", 18,
                Concern::MissingBarrier, {3, 2, 1, 0});
  expectWarning("store os, zero\nsquare = reshape v : i32[2, 2]\n"
                "flat = reshape square : i32[4]\natomic_add ob, flat",
                20, Concern::MissingBarrier, {10, 0, 0, 0});
  expectWarning("store os, v\nstore os, j", 18, Concern::MissingBarrier,
                {3, 2, 1, 0});
  expectWarning(
      "w = load rs\nt = reduce_sum w axis(0)\nall = splat t : i32[4]\n"
      "store xs, all\nstore os, w",
      17, Concern::MissingBarrier, {4, 3, 2, 1});
}

} // namespace
} // namespace tilefuzz::oracle
