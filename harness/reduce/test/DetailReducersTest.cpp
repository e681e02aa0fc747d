// The reducers of types, accesses, launch and data, each alone on a small case.

#include "harness/reduce/test/Predicates.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::minimizer {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string copy = R"(
launch grid(1) warps(8) stages(3) ctas(4)
buffer x : bf16[500] = values(1, 2, 3, 4, 5, 6, 7, 8)
buffer y : f64[500]
from = block_ptr x shape(3, 8) strides(16, 2) offsets(0, 0) : block<bf16>[4, 8]
to = block_ptr y shape(4, 8) strides(8, 1) offsets(0, 0) : block<f64>[4, 8]
narrow = load_block from check(0, 1) pad(nan)
wide = cast narrow rounding(zero) : f64[4, 8]
store_block to, wide
)";

const std::string described = R"(
buffer x : i32[64] = values(1, 2, 3, 4, 7, 8)
buffer y : i32[64]
from = descriptor x shape(6) strides(1) : desc<i32>[4]
to = descriptor y shape(8) strides(1) : desc<i32>[4]
tile = load_desc from offsets(4)
store_desc to, tile offsets(4)
)";

const std::string tally = R"(
launch grid(3)
buffer y : u64[9] = 0
to = splat y : ptr<u64>[4]
ones = const 1 : u64[4]
atomic_add to, ones
)";

TEST(DropAdvice, KeepsOnlyThePieceThatFails) {
  Program advised = parse(R"(tile 2
launch grid(1) fusion(off)
buffer x : i32[1] = 1
buffer y : i32[1]
v = load x cache(cv) evict(last)
store y, v cache(wt)
)");
  EXPECT_THAT(print(minimizeWith(advised, mentions("cache(wt)")).program),
              AllOf(HasSubstr("cache(wt)"), Not(HasSubstr("fusion"))));
  Minimized kept = minimizeWith(advised, mentions("cache(cv)"));
  EXPECT_THAT(print(kept.program),
              AllOf(Not(HasSubstr("evict")), Not(HasSubstr("cache(wt)"))));
}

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

TEST(SimplifyLaunch, KeepsTwoCtasIfOneIsTooFew) {
  EXPECT_THAT(reduce(simplifyLaunch, copy), Not(HasSubstr("ctas")));
  EXPECT_THAT(reduce(simplifyLaunch, copy, hasFeatures({"ctas"})),
              HasSubstr("warps(1) stages(1) ctas(2)"));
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

TEST(PlainAddresses, ReplaceADescriptorAndKeepItsZeros) {
  EXPECT_THAT(reduce(usePlainAddresses, described, mentions("(7, 8, 0, 0)")),
              Not(HasSubstr("desc")));
}

TEST(PlainAddresses, KeepTheDescriptorThatIsNeeded) {
  EXPECT_THAT(reduce(usePlainAddresses, described, mentions("load_desc")),
              AllOf(HasSubstr("load_desc"), Not(HasSubstr("store_desc"))));
}

TEST(TrimBuffers, SeesDescriptorsAndAtomics) {
  EXPECT_THAT(reduce(trimBuffers, described),
              AllOf(HasSubstr("x : i32[6]"), HasSubstr("y : i32[8]")));
  EXPECT_THAT(reduce(trimBuffers, tally), HasSubstr("y : u64[1]"));
}

TEST(StoreForAtomics, GivesEachLaneOfEachInstanceItsOwnPlace) {
  EXPECT_THAT(reduce(storeForAtomics, tally),
              AllOf(HasSubstr("out : u64[12]"), Not(HasSubstr("atomic"))));
}

TEST(DropHints, LeavesTheOneThatIsNeeded) {
  EXPECT_THAT(reduce(dropHints, R"(
buffer y : i32[32]
scalar n : i32 = 16
even = hint n multiple(2)
round = hint even multiple(16)
here = addptr y, round
store here, n
)",
                     mentions("multiple(16)")),
              HasSubstr("hint n multiple(16)"));
}

TEST(DropBarriers, LeavesTheOneThatOrdersTwoAccesses) {
  std::string reduced = reduce(dropBarriersAndAssumptions, R"(
buffer y : i32[1]
buffer z : i32[1]
scalar n : i32 = 16
same = eq n, n
assume same
barrier
store y, n
barrier
again = load y
store z, again
barrier
)");
  EXPECT_THAT(reduced, HasSubstr("store y, n\nbarrier\nagain"));
  EXPECT_EQ(llvm::StringRef(reduced).count("barrier"), 1);
  EXPECT_THAT(reduced, testing::Not(HasSubstr("assume")));
}

TEST(SimplifyDTypes, StaysUnsignedIfThatIsNeeded) {
  EXPECT_THAT(reduce(simplifyDTypes, tally, mentions(": u")),
              HasSubstr("y : u32"));
}

TEST(SimplifyDTypes, WidensBothSidesOfABitcast) {
  EXPECT_THAT(reduce(simplifyDTypes, R"(
buffer x : bf16[1] = 1
buffer y : i16[1]
buffer z : i8[1]
number = load x
bits = bitcast number : i16
store y, bits
byte = const 1 : i8
store z, byte
)",
                     hasFeatures({"bitcast", "i8"})),
              HasSubstr("bitcast number : i32"));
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
