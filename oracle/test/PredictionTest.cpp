// Whole launches: what is undefined, what is wrong, and how tight the bounds
// are.

#include "oracle/test/Kernel.h"
#include "program/Error.h"

#include <gmock/gmock.h>

#include <numeric>

namespace tilefuzz::oracle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Its ops end on line 13. `m` is 1 in the first three of four lanes.
constexpr std::string_view prologue = R"(buffer x : f32[4] = values(1, 2, 3, 4)
buffer out : f32[4]
scalar back : i32 = -1
i = range : i32[4]
three = const 3 : i32[4]
m = lt i, three
xb = splat x : ptr<f32>[4]
xs = addptr xb, i
ob = splat out : ptr<f32>[4]
os = addptr ob, i
v = load xs
holed = load xs mask(m)
)";

Prediction predict(std::string_view ops, std::string_view launch = "") {
  return {parseLines(fmt::format("{}{}{}", launch, prologue, ops)),
          0,
          Contract::weakest(),
          {},
          Reading::Strict};
}

std::string whyUndefined(std::string_view ops, std::string_view launch = "") {
  return oracle::whyUndefined(predict(ops, launch));
}

TEST(Undefined, AStrictReadingNamesEachCaseWithItsLine) {
  for (
      auto [ops, why] :
      std::initializer_list<std::pair<const char *, const char *>>{
          {"p = addptr xs, i\nw = load p",
           "15: 'load' reads x[4], outside its 4 elements"},
          {"p = addptr x, back\nw = load p", "15: 'load' reads x[-1], outside"},
          {"w = load os",
           "14: 'load' reads out[0], which is in an output buffer"},
          {"q = rem three, i", "14: 'rem' divides by zero"},
          {"l = const -2147483648 : i32\nq = div l, back",
           "15: 'div' may divide the least"},
          {"f = const 128 : f32\nq = cast f : i8",
           "15: 'cast' gets 128, which i8 cannot"},
          {"f = const nan : f32\nq = cast f : i64", "15: 'cast' gets nan"},
          {"s = add holed, v\nstore os, s",
           "15: 'store' writes out[3] from a lane that was masked"},
          {"k = lt holed, v\nstore os, v mask(k)",
           "15: 'store' has a mask that comes from a lane"},
          {"store os, v\nstore os, v",
           "15: 'store' writes out[0], which is also stored on line 14"},
          {"store ob, v", "14: 'store' writes out[0], which is also stored"},
          {"store xs, v\nw = load xs",
           "15: 'load' reads x[0], which is also stored"},
          {"j = sub three, i\np = addptr xb, j\nstore p, v",
           "16: 'store' writes x[3], which another lane loads"},
          {"z = sub back, back\nfor t from 0 to 1 step z {\n}",
           "15: 'for' has a step of zero"},
          {"for t from 1 to 0 step back {\n}",
           "14: 'for' has a step that is negative"},
          {"for t from 1 to 2147483647 step 1073741824 {\n}",
           "14: 'for' has a counter that overflows"},
          {"for t from 0 to 2 step 1 {\nstore os, v\n}",
           "15: 'store' writes out[0]"},
          {"q = div v, v\nj = cast q : i32[4]\np = addptr xb, j\nw = load p",
           "17: 'load' has an address that depends on how floats were rounded"},
          {"s = shl back, back",
           "14: 'shl' shifts by -1, which is not from 0 to 31"},
          {"n = const 8 : u8\ns = shr n, n", "15: 'shr' shifts by 8"},
          {"f = const -1 : f32\nq = cast f : u32",
           "15: 'cast' gets -1, which u32 cannot"},
          {"j = add i, three\ng = gather v, j axis(0)",
           "15: 'gather' has the index 4, which is not from 0 to 3"},
          {"n = neg v\nc = clamp v, v, n",
           "15: 'clamp' has the bounds 1 and -1, which are not in order"},
          {"n = const nan : f32[4]\nc = clamp v, n, v",
           "15: 'clamp' has the bounds nan and 1"},
          {"h = hint three contiguous(2)",
           "14: 'hint' is false: element 1 is 3, after 3"},
          {"h = hint i multiple(4) contiguous(2)",
           "14: 'hint' is false: element 2 is 2, which is no multiple of 4"},
          {"f = load x\nq = div f, f\nc = lt q, f\nif c {\n}",
           "17: 'if' has a condition that depends on how floats were rounded"},
          {"c = eq back, back\nif c {\nw = load os\n}",
           "16: 'load' reads out[0]"},
      })
    EXPECT_THAT(whyUndefined(ops), testing::StartsWith(why)) << ops;
}

TEST(Undefined, InstancesMayNotShareAStoredAddress) {
  EXPECT_THAT(whyUndefined("store os, v", "launch grid(2)\n"),
              HasSubstr("also stored on line 15 (in instance 1)"));
}

TEST(Undefined, HarmlessUsesAreAccepted) {
  for (const char *ops :
       {"s = add v, v\nstore xs, s", "store os, holed mask(m)",
        "s = where m, holed, v\nstore os, s",
        "far = addptr xs, three\nno = lt three, i\nw = load far mask(no)",
        "h = hint i multiple(2) contiguous(2)",
        "c = ne back, back\nif c {\nw = load os\n}",
        "for t from 0 to 0 step 1 {\nw = load os\n}"})
    EXPECT_EQ(whyUndefined(ops), "defined") << ops;
}

TEST(Prediction, RefusesTooMuchWork) {
  EXPECT_THROW(predict("for t from 0 to 2000000000 step 1 {\n}"), InputError);
  EXPECT_THROW(predict("go = eq back, back\nwhile go {\nyield go\n}"),
               InputError);
}

TEST(Prediction, NamesTheFirstWrongElementAndItsStore) {
  Prediction prediction = predict("s = add v, v\nstore os, s mask(m)");
  program::Memory memory = prediction.representative();
  EXPECT_THAT(prediction.compare(memory), testing::IsEmpty());

  writeElement(memory[1], DType::F32, 1, std::bit_cast<uint32_t>(4.0F) + 1);
  memory[1].back() = 0;
  memory[0].front() = 1;
  std::vector<Mismatch> mismatches = prediction.compare(memory);
  ASSERT_EQ(mismatches.size(), 2);
  EXPECT_EQ(
      mismatches[0].message,
      "x: 1 wrong element; [0] is 1.0000001, but nothing should write it");
  EXPECT_EQ(mismatches[1].message,
            "out: 2 wrong elements; [1] is 4.0000005, but should be 4");
  EXPECT_THAT(mismatches[1].elements, ElementsAre(1, 3));
  EXPECT_EQ(mismatches[1].store.line, 15);
}

TEST(Prediction, AnyNaNMatchesButZerosKeepTheirSign) {
  EXPECT_TRUE(resultOf("r = const nan : f32").allows(0, 0xFF800001));
  EXPECT_FALSE(resultOf("r = const 0 : f32").allows(0, 0x80000000));
  EXPECT_FALSE(resultOf("r = const 1 : i1").allows(0, 0xFF));
}

TEST(Prediction, BlockPointersPadAndClipAtCheckedBounds) {
  Prediction prediction(parseLines(R"(
buffer x : i8[6] = values(1, 2, 3, 4, 5, 6)
buffer out : i8[7]
b = block_ptr x shape(3, 2) strides(1, 3) offsets(0, 0) : block<i8>[4, 2]
moved = advance b offsets(-1, 1)
t = load_block moved check(0, 1) pad(zero)
to = block_ptr out shape(3, 2) strides(2, 1) offsets(0, 0) : block<i8>[4, 2]
store_block to, t check(0))"),
                        0, {});
  EXPECT_THAT(prediction.representative()[1],
              ElementsAre(0, 0, 4, 0, 5, 0, program::poisonByte));
}

TEST(Prediction, LoopsCountDownAndSwapWhatTheyCarry) {
  EXPECT_EQ(
      allowed("one = const 1 : i32\n"
              "r, s = for t from 7 to 0 step -3 carry(a = one, b = one) {\n"
              "n = add a, t\nyield b, n\n}"),
      "5");
}

TEST(Tightness, CountsFiniteNonZeroComputedElements) {
  auto counts = [](std::string_view ops) {
    Tightness tightness = predict(ops).tightness();
    return std::array{tightness.exact, tightness.bounded, tightness.undecided};
  };
  EXPECT_THAT(counts("store os, v mask(m)"), ElementsAre(3, 0, 0));
  EXPECT_THAT(counts("c = const 7 : f32[4]\nw = load xs mask(m) other(c)\n"
                     "d = add w, c\nstore os, d"),
              ElementsAre(3, 0, 0));
  EXPECT_THAT(counts("d = sub v, v\nstore os, d"), ElementsAre(0, 0, 0));
  EXPECT_THAT(counts("e = exp v\nstore os, e"), ElementsAre(0, 4, 0));
  EXPECT_THAT(counts("e = exp v\nd = sub e, e\nstore os, d"),
              ElementsAre(0, 0, 4));
}

TEST(Prediction, EveryFieldCaseIsDefinedAndRejectsAnUnwrittenOutput) {
  for (const auto &file : std::filesystem::directory_iterator("corpus/field")) {
    program::Program program = program::parseFile(file.path());
    for (size_t set = 0; set < program.inputSets(); ++set) {
      SCOPED_TRACE(fmt::format("{}, set {}", file.path().string(), set));
      Prediction prediction(program, set, Contract::weakest());
      ASSERT_FALSE(prediction.undefined()) << prediction.undefined()->message;
      EXPECT_TRUE(prediction.compare(prediction.representative()).empty());
      EXPECT_FALSE(prediction.compare(materialize(program, set)).empty());
    }
  }
}

TEST(Errors, AreBinnedByTheirShareOfTheAllowedInterval) {
  Prediction prediction = predict("e = exp v\nstore os, e");
  program::Memory after = prediction.representative();
  auto bitsAt = [&](int64_t index) {
    return readElement(after[1], DType::F32, index);
  };
  // The first stays in the middle, and the second goes to the interval's end.
  while (prediction.compare(after).empty())
    writeElement(after[1], DType::F32, 1, bitsAt(1) + 1);
  writeElement(after[1], DType::F32, 1, bitsAt(1) - 1);
  writeElement(after[1], DType::F32, 2, encodeFloat(DType::F32, 21));
  writeElement(after[1], DType::F32, 3, encodeFloat(DType::F32, NAN));

  std::map<DType, ErrorBins> bins;
  prediction.countErrors(after, bins);
  const ErrorBins &counts = bins.at(DType::F32);
  EXPECT_EQ(std::accumulate(counts.begin(), counts.begin() + 8, int64_t(0)), 1);
  EXPECT_EQ(counts[8], 1);
  EXPECT_EQ(counts[9], 2);
}

TEST(Errors, ExactElementsAreNotCounted) {
  Prediction prediction = predict("store os, v");
  std::map<DType, ErrorBins> bins;
  prediction.countErrors(prediction.representative(), bins);
  EXPECT_TRUE(bins.empty());
}

} // namespace
} // namespace tilefuzz::oracle
