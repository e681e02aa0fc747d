// The reducers of extents and rank, each alone on a small case.

#include "harness/reduce/test/Predicates.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::minimizer {
namespace {

using testing::AllOf;
using testing::HasSubstr;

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

TEST(ShrinkExtents, KeepsTheFactorsOfAScaledDotInProportionToItsScales) {
  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer y : f32[256]
pairs = const 34 : u8[16, 64]
bytes = const 1 : f8e5m2[128, 16]
scales = const 127 : u8[16, 4]
zeros = const 0 : f32[16, 16]
product = dot_scaled pairs, bytes, zeros scale_b(scales)
to = block_ptr y shape(16, 16) strides(16, 1) offsets(0, 0) : block<f32>[16, 16]
store_block to, product
)"),
              AllOf(HasSubstr("34 : u8[1, 16]"), HasSubstr("f8e5m2[32, 1]"),
                    HasSubstr("127 : u8[1, 1]")));
}

TEST(Minimizer, LeavesOneScaledDotGatherScatterOrAtomicOfACase) {
  for (auto [file, feature] :
       {std::pair("upstream/scaled-dot-packed-across", "dot_scaled.pack"),
        {"language/float-scales", "scale.f8e4m3"},
        {"language/descriptor-rows", "gather_desc"},
        {"language/descriptor-rows", "scatter_desc"},
        {"language/descriptor-atomics", "atomic_max_desc"},
        {"language/host-descriptors", "descriptor.host"}}) {
    Program result =
        minimizeWith(parseFile(fmt::format("corpus/{}.tile", file)),
                     hasFeatures({feature}))
            .program;
    EXPECT_LE(countOps(result), 2) << print(result);
    for (const Op *op : countedOps(result))
      for (ValueId operand : op->operands)
        EXPECT_LE(result.typeOf(operand).elements(), 128) << print(result);
  }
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

TEST(ShrinkExtents, ShrinksBothSidesOfAReshapeAndKeepsPairs) {
  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer y : i32[32]
steps = range : i32[16]
pairs = join steps, steps
folded = reshape pairs : i32[2, 4, 2, 2]
even, odd = split folded
flipped = flip odd axis(1)
to = block_ptr y shape(2, 4, 2) strides(8, 2, 1) offsets(0, 0, 0) : block<i32>[2, 4, 2]
store_block to, flipped
)"),
              HasSubstr("reshape pairs : i32[1, 1, 1, 2]"));
}

TEST(ShrinkExtents, KeepsTheIndicesOfAGatherInRange) {
  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer x : i32[1] = 7
buffer y : i32[1]
steps = range : i32[8]
from = splat x : ptr<i32>[1]
index = load from
picked = gather steps, index axis(0)
to = splat y : ptr<i32>[1]
store to, picked
)",
                     mentions("range")),
              AllOf(HasSubstr("x : i32[1] = 1"), HasSubstr("range : i32[2]")));
}

TEST(ShrinkExtents, ShortensTheRunsThatAHintPromises) {
  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer y : i32[8]
steps = range : i32[8]
promised = hint steps contiguous(8)
base = splat y : ptr<i32>[8]
to = addptr base, promised
store to, steps
)"),
              HasSubstr("ptr<i32>[1]"));
}

TEST(ShrinkExtents, LeavesSixteenBytesInTheRowOfADescriptor) {
  EXPECT_THAT(reduce(shrinkExtents, R"(
buffer y : f16[4 * 32]
to = descriptor y shape(4, 32) strides(32, 1) : desc<f16>[4, 32]
ones = const 1 : f16[4, 32]
store_desc to, ones offsets(0, 0)
)"),
              HasSubstr("desc<f16>[1, 8]"));
}

TEST(DropAxes, TakesTheBatchAxisFromADotAndItsDescriptors) {
  EXPECT_THAT(reduce(dropAxes, R"(
buffer x : f32[64] = 1
buffer y : f32[64]
from = descriptor x shape(2, 8, 4) strides(32, 4, 1) : desc<f32>[1, 4, 4]
to = descriptor y shape(2, 8, 4) strides(32, 4, 1) : desc<f32>[1, 4, 4]
tile = load_desc from offsets(1, 2, 0)
product = dot tile, tile, tile
store_desc to, product offsets(1, 3, 0)
)"),
              AllOf(HasSubstr("shape(8, 4) strides(4, 1) : desc<f32>[4, 4]"),
                    HasSubstr("from offsets(2, 0)"),
                    HasSubstr("product offsets(3, 0)")));
}

TEST(DropAxes, RenumbersTheAxisOfEachOpThatNamesOne) {
  EXPECT_THAT(reduce(dropAxes, R"(
buffer y : i32[1]
steps = range : i32[4]
row = expand steps axis(0)
flipped = flip row axis(1)
picked = gather flipped, row axis(1)
sums = scan picked axis(1) combine(p, q) {
  sum = add p, q
  yield sum
}
best = argmax sums axis(1)
to = splat y : ptr<i32>[1]
store to, best
)"),
              AllOf(HasSubstr("flip steps axis(0)"),
                    HasSubstr("gather flipped, steps axis(0)"),
                    HasSubstr("scan picked axis(0)"),
                    HasSubstr("argmax sums axis(0)")));
}

} // namespace
} // namespace tilefuzz::harness::minimizer
