// The rewrites keep a program's meaning, as the oracle computes it.

#include "harness/targets/triton/Dialect.h"

#include "generator/Generator.h"
#include "harness/emit/test/SameMeaning.h"
#include "program/Analysis.h"
#include "program/Spelling.h"
#include "program/Text.h"

#include <gmock/gmock.h>

#include <cmath>

namespace tilefuzz::harness::triton {
namespace {

using namespace program;
using testing::Contains;
using testing::Not;

/// Values of `to` and the ties between them, and the neighbours of both in
/// `from`, which is where a second rounding shows.
std::vector<Bits> hardValues(DType from, DType to) {
  std::vector<Bits> values;
  Bits largest = encodeFloat(to, largestFinite(to));
  Bits leastNormal = Bits(1) << info(to).fractionBits();
  Bits one = encodeFloat(to, 1);
  for (Bits low : {Bits(0), Bits(1), leastNormal - 1, leastNormal, one - 1, one,
                   one + 1, largest - 1}) {
    double below = decodeFloat(to, low);
    double above = decodeFloat(to, low + 1);
    for (double value : {(below / 2) + (above / 2), above, 2 * above})
      for (double sign : {1, -1})
        for (int nudge : {-1, 0, 1})
          values.push_back((encodeFloat(from, sign * value) + nudge) &
                           llvm::maskTrailingOnes<Bits>(bitWidth(from)));
  }
  return values;
}

Program castProgram(DType from, DType to, Rounding rounding, bool standsAlone) {
  std::string inRange =
      fmt::format("uniform(seed 1, {}, 100)", isUnsigned(to) ? 0 : -100);
  Program program = parse(fmt::format(
      R"(tile 1
buffer in : {0}[256] = {3}
buffer out : {1}[256]
inputs {{
  in = whole(seed 2, 0, 1)
}}
source = block_ptr in shape(256) strides(1) offsets(0) : block<{0}>[256]
sink = block_ptr out shape(256) strides(1) offsets(0) : block<{1}>[256]
x = load_block source
moved = reshape x : {0}[256]
y = cast {4} {2} : {1}[256]
store_block sink, y
)",
      name(from), name(to),
      rounding == Rounding::Unstated
          ? ""
          : fmt::format("rounding({})", name(rounding)),
      isFloat(from) && isInteger(to) ? inRange : "edges(seed 1)",
      standsAlone ? "x" : "moved"));
  if (isFloat(from) && isFloat(to))
    program.parameters[0].recipes[1] = Recipe::values(hardValues(from, to));
  return program;
}

template <typename Visitor>
void forEachCast(Visitor visit, bool standsAlone = false) {
  for (const DTypeInfo &from : dtypeTable)
    for (const DTypeInfo &to : dtypeTable)
      for (Rounding rounding :
           {Rounding::Unstated, Rounding::Nearest, Rounding::TowardZero}) {
        bool takesMode = isFloat(from.dtype) && isFloat(to.dtype);
        SCOPED_TRACE(
            fmt::format("{} to {} {}", from.name, to.name, name(rounding)));
        if (from.dtype != to.dtype &&
            (takesMode || rounding == Rounding::Unstated))
          visit(castProgram(from.dtype, to.dtype, rounding, standsAlone),
                rounding);
      }
}

TEST(Legalize, EveryCastKeepsItsValueOnTiesAndEdges) {
  for (bool standsAlone : {false, true})
    forEachCast(
        [](const Program &original, Rounding) {
          for (const emit::Repertoire &has :
               {repertoireOf(Route::Python, {}), repertoireOf(Route::Ir, {}),
                emit::Repertoire{.roundings =
                                     emit::Repertoire::Roundings::None}})
            emit::expectSameMeaning(original, emit::legalize(original, has));
        },
        standsAlone);
}

TEST(Legalize, ACastBetweenFloatsThatStandsAloneStaysOneCast) {
  for (auto [from, to, rounding] :
       {std::tuple(DType::F64, DType::F8E5M2, Rounding::Unstated),
        {DType::F8E5M2, DType::F8E4M3, Rounding::Nearest},
        {DType::F64, DType::F32, Rounding::TowardZero}}) {
    Program original = castProgram(from, to, rounding, /*standsAlone=*/true);
    EXPECT_EQ(emit::legalize(original, repertoireOf(Route::Python, {}))
                  .body.ops.size(),
              original.body.ops.size());
  }
}

TEST(Legalize, PythonGetsOnlyTheCastsThatTritonImplements) {
  constexpr DTypeSet fp8Partners = {DType::F16, DType::BF16, DType::F32};
  constexpr DTypeSet truncated = {DType::F16, DType::BF16, DType::F8E5M2};
  forEachCast([&](const Program &original, Rounding) {
    Program legal = emit::legalize(original, repertoireOf(Route::Python, {}));
    walk(legal.body, [&](const Op &op) {
      if (op.kind != OpKind::Cast)
        return;
      DType from = legal.typeOf(op.operands[0]).dtype;
      DType to = legal.typeOf(op.result()).dtype;
      EXPECT_TRUE(!isFp8(from) || fp8Partners.contains(to));
      EXPECT_TRUE(!isFp8(to) || fp8Partners.contains(from));
      EXPECT_TRUE(op.attributes.rounding == Rounding::Unstated ||
                  (from == DType::F32 && truncated.contains(to)));
    });
  });
}

TEST(Legalize, TheIrKeepsEveryStatedRoundingMode) {
  forEachCast([](const Program &original, Rounding rounding) {
    if (rounding != Rounding::Unstated)
      EXPECT_THAT(
          features(emit::legalize(original, repertoireOf(Route::Ir, {}))),
          Contains(fmt::format("rounding.{}", name(rounding))));
  });
}

TEST(Legalize, WindowsThatALoopSwapsAndAdvancesBackwardsKeepTheirPlaces) {
  Program original = parse(R"(tile 1
buffer a : f32[30] = normal(seed 1)
buffer b : f32[60] = normal(seed 2)
buffer out : f32[32]
first = block_ptr a shape(5, 6) strides(6, 1) offsets(-1, 0) : block<f32>[4, 8]
second = block_ptr b shape(6, 10) strides(1, 6) offsets(0, -9) : block<f32>[4, 8]
zeros = const 0 : f32[4, 8]
last, other, total = for i from 5 to 0 step -2 carry(p = first, q = second, sum = zeros) {
  moved = advance p offsets(1, i)
  x = load_block moved check(0, 1) pad(zero)
  next = sub x, sum
  yield q, moved, next
}
tail = load_block last check(0, 1) pad(nan)
y = max total, tail
sink = block_ptr out shape(3, 7) strides(8, 1) offsets(0, 0) : block<f32>[4, 8]
store_block sink, y check(0, 1)
)");
  Program masked = emit::legalize(
      original, repertoireOf(Route::Ir, {.blockPointers = false}));
  EXPECT_THAT(features(masked), Not(Contains("block_ptr")));
  emit::expectSameMeaning(original, masked);
}

TEST(Legalize, DescriptorsBecomePointersThatAreMaskedOnEveryAxis) {
  Program original = parse(R"(tile 1
buffer in : i32[40] = whole(seed 1, 1, 9)
buffer out : i32[40]
source = descriptor in shape(5, 7) strides(8, 1) : desc<i32>[8, 8]
sink = descriptor out shape(5, 4) strides(8, 1) : desc<i32>[8, 8]
x = load_desc source offsets(-1, 4)
store_desc sink, x offsets(2, 0)
)");
  Program masked = emit::legalize(
      original, repertoireOf(Route::Python, {.descriptors = false}));
  EXPECT_THAT(features(masked), Not(Contains("descriptor")));
  emit::expectSameMeaning(original, masked);
}

TEST(Legalize, AnIrWithoutNegfStillFlipsTheSignOfZero) {
  Program original = parseFile("corpus/upstream/negation-of-zero.tile");
  Program legal =
      emit::legalize(original, repertoireOf(Route::Ir, {.negf = false}));
  EXPECT_THAT(features(legal), Not(Contains("neg")));
  emit::expectSameMeaning(original, legal);
}

TEST(Legalize, TheIrGetsNoFlipAndNoArgmax) {
  Program original =
      parseFile("harness/targets/triton/test/cases/regions.tile");
  Program legal = emit::legalize(original, repertoireOf(Route::Ir, {}));
  EXPECT_THAT(features(legal), Not(Contains("flip")));
  EXPECT_THAT(features(legal), Not(Contains("argmax")));
  emit::expectSameMeaning(original, legal);
}

TEST(Legalize, GeneratedProgramsKeepTheirMeaningWithoutWindows) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Program original = generator::generate(seed);
    Route route = seed % 2 ? Route::Ir : Route::Python;
    emit::expectSameMeaning(
        original,
        emit::legalize(original, repertoireOf(route, {.blockPointers = false,
                                                      .descriptors = false})));
  }
}

} // namespace
} // namespace tilefuzz::harness::triton
