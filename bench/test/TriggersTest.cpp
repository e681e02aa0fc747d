// The shapes of known bugs are found where they are, and not one step beside.

#include "bench/Triggers.h"
#include "program/Text.h"

namespace tilefuzz::bench {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;

std::vector<std::string> triggersInText(const std::string &text) {
  return triggersOf(program::parse(text));
}

TEST(Triggers, AreFoundInTheFieldCases) {
  auto triggersIn = [](const std::string &name) {
    return triggersOf(program::parseFile("corpus/field/" + name + ".tile"));
  };
  EXPECT_THAT(triggersIn("fp8-padded-block-load"),
              testing::ElementsAre("checked, zero-padded fp8 block load",
                                   "as in fp8-padded-block-load",
                                   "dot for tensor cores"));
  EXPECT_THAT(triggersIn("fp8-widen-scale"), Contains("as in fp8-widen-scale"));
  EXPECT_THAT(triggersIn("masked-where-inf-dot"),
              IsSupersetOf({"infinity of a where shows at an output",
                            "as in masked-where-inf-dot"}));
}

TEST(Triggers, OfTheF64DotNeedAnOperandThatWasAFloat) {
  auto storedAs = [](std::string_view dtype) {
    return triggersInText(fmt::format(R"(tile 1
buffer x : {0}[1024] = 1
buffer out : f64[1024]
from = block_ptr x shape(32, 32) strides(32, 1) offsets(0, 0) : block<{0}>[32, 32]
to = block_ptr out shape(32, 32) strides(32, 1) offsets(0, 0) : block<f64>[32, 32]
narrow = load_block from
wide = cast narrow : f64[32, 32]
ones = const 1 : f64[32, 32]
product = dot ones, wide, ones
store_block to, product
)",
                                      dtype));
  };
  EXPECT_THAT(storedAs("f16"), Contains("as in the widened f64 dot bug"));
  EXPECT_THAT(storedAs("i16"), Not(Contains("as in the widened f64 dot bug")));
}

TEST(Triggers, OfThePaddingBugNeedThePaddingStored) {
  auto storedWith = [](std::string_view mask) {
    return triggersInText(fmt::format(R"(tile 1
launch grid(1) warps(1)
buffer x : f8e5m2[3200] = 1
buffer out : f16[4096]
i = range : i32[4096]
n = const 3200 : i32[4096]
inside = lt i, n
xs = splat x : ptr<f8e5m2>[4096]
from = addptr xs, i
outs = splat out : ptr<f16>[4096]
to = addptr outs, i
zeros = const 0 : f8e5m2[4096]
narrow = load from mask(inside) other(zeros)
wide = cast narrow : f16[4096]
store to, wide {}
)",
                                      mask));
  };
  EXPECT_THAT(storedWith(""), Contains("as in the e5m2 padding bug"));
  EXPECT_THAT(storedWith("mask(inside)"),
              Not(Contains("as in the e5m2 padding bug")));
}

TEST(Triggers, OfTheFlatteningBugNeedReversedBoundsAndAnEffect) {
  auto nest = [](int end, int term) {
    return triggersInText(fmt::format(R"(tile 1
buffer out : i32[1]
scalar end : i32 = {}
term = const {} : i32
total = for i from 0 to 2 step 1 flatten carry(outer = term) {{
  last = for j from 5 to end step 1 carry(acc = outer) {{
    next = add acc, term
    yield next
  }}
  yield last
}}
store out, total
)",
                                      end, term));
  };
  EXPECT_THAT(nest(2, 1), Contains("as in the flattened loop bug"));
  EXPECT_THAT(nest(5, 1), testing::IsEmpty());
  EXPECT_THAT(nest(2, 0), testing::IsEmpty());
}

} // namespace
} // namespace tilefuzz::bench
