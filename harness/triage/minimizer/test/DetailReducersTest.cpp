// The reducers of types, accesses, launch and data, each alone on a small case.

#include "harness/triage/minimizer/test/Predicates.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::minimizer {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string copy = R"(
launch grid(1) warps(8) stages(3)
buffer x : bf16[500] = values(1, 2, 3, 4, 5, 6, 7, 8)
buffer y : f64[500]
from = block_ptr x shape(3, 8) strides(16, 2) offsets(0, 0) : block<bf16>[4, 8]
to = block_ptr y shape(4, 8) strides(8, 1) offsets(0, 0) : block<f64>[4, 8]
narrow = load_block from check(0, 1) pad(nan)
wide = cast narrow rounding(zero) : f64[4, 8]
store_block to, wide
)";

TEST(KeepOneInputSet, KeepsTheOneThatFails) {
  EXPECT_THAT(reduce(keepOneInputSet, R"(
buffer y : i32[1]
scalar n : i32 = 1
inputs {
  n = 77
}
store y, n
)",
                     mentions("77")),
              Not(HasSubstr("inputs")));
}

TEST(ShrinkGrid, KeepsTheInstanceThatFails) {
  EXPECT_THAT(reduce(shrinkGrid, R"(
launch grid(5)
buffer y : i32[5]
pid = program_id axis(0)
here = addptr y, pid
store here, pid
)",
                     mentions("const 4")),
              HasSubstr("grid(1)"));
}

TEST(SimplifyLaunch, KeepsTheWarpsThatAreNeeded) {
  EXPECT_THAT(
      reduce(simplifyLaunch, copy,
             [](const Program &program) { return program.launch.warps >= 2; }),
      HasSubstr("warps(2) stages(1)"));
}

TEST(DropOptions, LeavesTheCheckThatIsNeeded) {
  EXPECT_THAT(
      reduce(dropOptions, copy, mentions("check(0")),
      AllOf(HasSubstr("check(0) pad(zero)"), Not(HasSubstr("rounding"))));
}

TEST(PlainAddresses, KeepABlockPointerOnlyForItsChecks) {
  EXPECT_THAT(reduce(usePlainAddresses, copy),
              AllOf(HasSubstr("shape(4, 8) strides(8, 1)"),
                    HasSubstr("store out_ptrs, wide")));
}

TEST(ShrinkExtents, ShrinksTheAxesOfADotApartThoughTheyShareARange) {
  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer x : f16[8] = 1
buffer y : f32[64]
steps = range : i32[8]
row = expand steps axis(0)
offsets = broadcast row : i32[8, 8]
base = splat x : ptr<f16>[8, 8]
pointers = addptr base, offsets
left = load pointers
ones = const 1 : f16[8, 8]
zeros = const 0 : f32[8, 8]
product = dot left, ones, zeros
to = block_ptr y shape(8, 8) strides(8, 1) offsets(0, 0) : block<f32>[8, 8]
store_block to, product
)",
                     [](const Program &program) {
                       const Op &dot = *countedOps(program)[1];
                       return program.typeOf(dot.operands[0]).shape[1] >= 4;
                     }),
              AllOf(HasSubstr("load pointers : f16[1, 4]"),
                    HasSubstr("block<f32>[1, 1]")));
}

TEST(ShrinkExtents, ClosesInOnTheLaneThatHoldsTheData) {
  auto storesSix = [](const Program &program) {
    return llvm::is_contained(storedBy(program), encodeFloat(DType::F64, 6));
  };

  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer x : f64[8] = values(1, 2, 3, 4, 5, 6, 7, 8)
buffer y : f64[8]
from = block_ptr x shape(8) strides(1) offsets(0) : block<f64>[8]
tile = load_block from
steps = range : i32[8]
base = splat y : ptr<f64>[8]
to = addptr base, steps
store to, tile
)",
                     storesSix),
              HasSubstr("offsets(5) : block<f64>[1]"));
}

TEST(DropAxes, RenumbersWhatIsLeft) {
  EXPECT_THAT(reduce(dropAxes, R"(
buffer x : f32[8] = 1
buffer y : f32[1]
from = block_ptr x shape(1, 7) strides(8, 1) offsets(0, 0) : block<f32>[1, 8]
row = load_block from check(1) pad(zero)
sum = reduce_sum row axis(1)
to = splat y : ptr<f32>[1]
store to, sum
)"),
              AllOf(HasSubstr("shape(7) strides(1) offsets(0) : block<f32>[8]"),
                    HasSubstr("check(0)"), HasSubstr("row axis(0)"),
                    HasSubstr("store y, sum")));
}

TEST(SimplifyDTypes, ChangesEachSideOfACastAlone) {
  EXPECT_THAT(reduce(simplifyDTypes, copy, mentions("cast")),
              AllOf(HasSubstr("x : f32[500] = values(1, 2, 3, 4, 5, 6, 7, 8)"),
                    HasSubstr("y : f64")));
}

TEST(TrimBuffers, EndsAtTheLastElementAccessed) {
  EXPECT_THAT(reduce(trimBuffers, copy),
              AllOf(HasSubstr(fmt::format("x : bf16[{}]", 2 * 16 + 7 * 2 + 1)),
                    HasSubstr("y : f64[32]")));
}

TEST(SimplifyRecipes, KeepsOnlyTheLiteralThatIsNeeded) {
  EXPECT_THAT(reduce(simplifyRecipes, copy), HasSubstr("bf16[500] = 1\n"));
  EXPECT_THAT(reduce(simplifyRecipes, copy,
                     [](const Program &program) {
                       return llvm::is_contained(
                           program.parameters[0].recipes[0].literals,
                           encodeFloat(DType::BF16, 6));
                     }),
              HasSubstr("bf16[500] = 6\n"));
}

} // namespace
} // namespace tilefuzz::harness::minimizer
