// What Pallas can express, and that the rewrites for it keep a program's
// meaning.

#include "harness/targets/pallas/Prepare.h"

#include "generator/Generator.h"
#include "harness/emit/Legalize.h"
#include "harness/emit/test/SameMeaning.h"
#include "harness/targets/pallas/Gaps.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tilefuzz::harness::pallas {
namespace {

using namespace program;
using testing::Optional;
using testing::StartsWith;

void expectSameMeaning(const Program &original) {
  emit::expectSameMeaning(original,
                          emit::legalize(prepare(original), repertoire));
}

/// `body` makes the i32[4] `y` of the i32[4] `x`.
Program onTile(std::string_view body) {
  return parse(fmt::format(R"(tile 1
buffer in : i32[4] = values(3, 0, 2, 1)
buffer out : i32[4]
source = block_ptr in shape(4) strides(1) offsets(0) : block<i32>[4]
sink = block_ptr out shape(4) strides(1) offsets(0) : block<i32>[4]
x = load_block source
{}
store_block sink, y
)",
                           body));
}

std::string scan(std::string_view how, std::string_view combined) {
  return fmt::format(
      "y = scan x axis(0) {} combine(a, b) {{\nc = {}\nyield c\n}}", how,
      combined);
}

TEST(Prepare, MostGeneratedProgramsAreExpressedAndKeepTheirMeaning) {
  constexpr int programs = 60;
  int expressed = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Program original = generator::generate(seed);
    if (findGap(original, 90))
      continue;
    ++expressed;
    expectSameMeaning(original);
  }
  EXPECT_GE(expressed, programs * 7 / 10);
}

TEST(Prepare, ALoopKeepsItsTripsWhenItsBoundsAreFarApartOrReversed) {
  for (auto [from, to, step] :
       {std::tuple{-2'000'000'000, 1'000'000'001, 1'000'000'000},
        {2'000'000'000, -2'000'000'000, 2},
        {7, 0, -3},
        {6, 0, -3},
        {0, 5, -1},
        {3, 3, 2}})
    for (const char *kind : {"to = const {} : i32", "scalar to : i32 = {}"}) {
      SCOPED_TRACE(fmt::format("{} to {} by {}, as {}", from, to, step, kind));
      expectSameMeaning(
          parse(fmt::format(R"(tile 1
buffer out : i32[1]
{}
one = const 1 : i32
last = for i from {} to to step {} carry(hash = one) {{
  twice = add hash, hash
  next = xor twice, i
  yield next
}}
store out, last
)",
                            fmt::format(fmt::runtime(kind), to), from, step)));
    }
}

TEST(Prepare, AReverseSumBecomesAForwardOneBetweenFlips) {
  Program original = onTile(scan("reverse", "add b, a"));
  ASSERT_EQ(findGap(original, 90), std::nullopt);
  expectSameMeaning(original);
}

TEST(Gaps, AreNamedWithTheirReason) {
  EXPECT_EQ(findGap(onTile("y = gather x, x axis(0)"), 90),
            "gather: Pallas does not lower lax.gather");
  EXPECT_THAT(findGap(onTile(scan("", "max a, b")), 90),
              Optional(StartsWith("scan.other")));
  EXPECT_THAT(findGap(onTile(scan("", "add b, b")), 90),
              Optional(StartsWith("scan.other")));
}

TEST(Gaps, E4M3IsOneOnlyBeforeSm89) {
  Program field = parseFile("corpus/field/fp8-widen-scale.tile");
  EXPECT_THAT(findGap(field, 80), Optional(StartsWith("f8e4m3")));
  EXPECT_EQ(findGap(field, 89), std::nullopt);
}

TEST(Gaps, APointerMayMoveInALoopButNotToAnotherBuffer) {
  auto yielding = [](std::string_view pointer) {
    return parse(fmt::format(R"(tile 1
buffer a : i32[4]
buffer b : i32[4]
one = const 1 : i32
last = for i from 0 to 2 step 1 carry(p = a) {{
  next = addptr {}, one
  yield next
}}
store last, one
)",
                             pointer));
  };
  EXPECT_EQ(findGap(yielding("p"), 90), std::nullopt);
  EXPECT_THAT(findGap(yielding("b"), 90),
              Optional(StartsWith("pointer.choice")));
}

} // namespace
} // namespace tilefuzz::harness::pallas
