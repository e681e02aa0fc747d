// The notation of layouts, and how they are fitted to tiles.

#include "harness/targets/gluon/Notation.h"
#include "program/Error.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::gluon {
namespace {

using program::DType;
using program::Shape;
using program::Type;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string fitted(const char *text, const Shape &shape, int warps,
                   Arch arch = 90) {
  std::optional<Layout> layout = fit(parseLayout(text), shape, {arch, warps});
  return layout ? toText(*layout) : "none";
}

std::string fittedShared(const char *text, const Shape &shape) {
  std::optional<SharedLayout> layout =
      fit(parseSharedLayout(text), Type::number(DType::F16, shape));
  return layout ? toText(*layout) : "none";
}

TEST(GluonLayout, ALayoutIsCutOrStretchedToItsTileAndWarps) {
  EXPECT_EQ(fitted("blocked([1, 4], [4, 8], [4, 2], [1, 0])", {8, 8}, 4),
            "blocked([1, 4], [4, 8], [2, 2], [1, 0])");
  const char *linear = "linear([[32]], [[1], [2], [4], [8], [16]], [[64]])";
  EXPECT_EQ(fitted(linear, {8}, 4),
            "linear([], [[1], [2], [4], [0], [0]], [[0], [0]])");
  EXPECT_EQ(fitted(linear, {128}, 1),
            "linear([[32], [64]], [[1], [2], [4], [8], [16]], [])");
  EXPECT_EQ(fittedShared("linear([[0, 1], [4, 1], [2, 1]])", {4, 2}),
            "linear([[0, 1], [2, 1], [1, 0]])");
}

TEST(GluonLayout, ALayoutOfAnotherRankOrMachineDoesNotFit) {
  EXPECT_EQ(fitted("blocked([1], [32], [4], [0])", {8, 8}, 4), "none");
  const char *hopper = "mma(3, [4, 1], [16, 8, 16])";
  EXPECT_EQ(fitted(hopper, {64, 8}, 4), hopper);
  EXPECT_EQ(fitted(hopper, {64, 8}, 2), "none");
  EXPECT_EQ(fitted(hopper, {64, 8}, 4, 80), "none");
  EXPECT_EQ(fittedShared("nvmma(64)", {8, 32}), "nvmma(64)");
  EXPECT_EQ(fittedShared("nvmma(64)", {8, 16}), "none");
  EXPECT_EQ(fittedShared("nvmma(64)", {4, 32}), "none");
}

TEST(GluonLayout, ASliceMayNotCutThroughTheSwizzle) {
  SharedLayout layout = parseSharedLayout("swizzled(2, 1, 4, [1, 0])");
  EXPECT_FALSE(canHalve(layout, {4, 8}, 0));
  EXPECT_TRUE(canHalve(layout, {8, 8}, 0));
  EXPECT_TRUE(canHalve(layout, {4, 8}, 1));
}

TEST(GluonLayout, MalformedTextIsRefusedWithItsCause) {
  for (auto [text, cause] : {
           std::pair("blocked([1], [16], [4], [0])", "32 lanes"),
           {"blocked([3], [32], [4], [0])", "3 is no power of two"},
           {"blocked([1, 1], [32], [4], [0])", "one number for each axis"},
           {"blocked([1], [32], [4], [1])", "each axis once"},
           {"blocked([1], [32], [4], [0]); import os", "the end at character"},
           {"blocked([99999999999], [32], [4], [0])", "a number from 0"},
           {"linear([], [[1], [2], [4], [8], [3]], [])", "power of two"},
           {"slice(0, blocked([1], [32], [4], [0]))", "two or more axes"},
           {"slice(0, tmem([64, 64]))", "expected 'blocked'"},
           {"operand(1, mma(3, [4, 1], [16, 8, 16]), 2)", "0 for version 3"},
           {"mma(2, [4], [16, 8])", "the instruction [16, 8]"},
       })
    EXPECT_THAT([text = text] { parseLayout(text); },
                ThrowsMessage<InputError>(HasSubstr(cause)))
        << text;
}

} // namespace
} // namespace tilefuzz::harness::gluon
