// The places where the obvious Python would mean something else to Triton.

#include "harness/targets/triton/Printers.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string python(const std::string &statements, const Dialect &dialect = {}) {
  return printPython(program::parse("tile 1\n" + statements + "\n"), dialect);
}

TEST(PrintPython, AnEmptyKernelAndAnEmptyLoopAreValidPython) {
  EXPECT_THAT(python(""), EndsWith("@triton.jit\ndef kernel():\n    pass\n"));
  EXPECT_THAT(python("for i from 0 to 2 step 1 {\n}"),
              EndsWith("    for i in range(0, 2, 1):\n        pass\n"));
}

TEST(PrintPython, ConstantsKeepTheirTypeAndEveryBit) {
  EXPECT_THAT(python("c = const 3 : i64"),
              HasSubstr("c = tl.full((), 3, tl.int64)"));
  EXPECT_THAT(python("c = const 2 : f64[4]"),
              HasSubstr("tl.full((4,), 2.0, tl.float64)"));
  EXPECT_THAT(python("c = const 0.1 : f16"), HasSubstr("0.0999755859375"));
  EXPECT_THAT(python("c = const -inf : f32"), HasSubstr("float(\"-inf\")"));
  EXPECT_THAT(python("c = const -0 : f16"),
              HasSubstr("tl.full((), -0.0, tl.float16)"));
  EXPECT_THAT(python("c = const inf : f8e5m2[2]"),
              HasSubstr("124, tl.int8).to(tl.float8e5, bitcast=True)"));
}

TEST(PrintPython, AScalarEqualToOneGetsItsTypeBack) {
  EXPECT_THAT(python("scalar n : i64 = 1"),
              HasSubstr("n = tl.full((), n, tl.int64)"));
}

TEST(PrintPython, ANegativeStepIsALiteralAndCarriedValuesChangeTogether) {
  EXPECT_THAT(python(R"(scalar n : i32 = 9
back = const -2 : i32
zero = const 0 : i32
p, q = for i from n to 0 step back carry(a = zero, b = n) {
  yield b, a
})"),
              EndsWith(R"(
    a = zero
    b = n
    for i in range(n, 0, -2):
        a, b = b, a
    p = a
    q = b
)"));
}

TEST(PrintPython, OpsThatTritonWidensAreNarrowedAgain) {
  EXPECT_THAT(python(R"(x = const 1 : bf16[4]
top = max x, x
total = reduce_sum x axis(0)
ratio = div x, x)"),
              AllOf(HasSubstr("top = tl.maximum(x, x).to(tl.bfloat16)"),
                    HasSubstr("total = tl.sum(x, axis=0).to(tl.bfloat16)"),
                    HasSubstr("v3 = v1 / v2\n"
                              "    ratio = v3.to(tl.bfloat16)")));
}

TEST(PrintPython, AnFp8ConstantThatIsStoredAsItIsTakesNoDetour) {
  EXPECT_THAT(python("buffer o : f8e5m2[1]\nc = const 2 : f8e5m2\nstore o, c"),
              HasSubstr("c = tl.full((), 2.0, tl.float8e5)"));
}

TEST(PrintPython, AFloatIsNegatedWithMinus) {
  EXPECT_THAT(python("x = const 0 : f32\ny = neg x"), HasSubstr("y = -x"));
}

TEST(PrintPython, AnF32DotStatesItsPrecisionInTheReleasesWords) {
  std::string dot = "x = const 1 : f32[16, 16]\ny = dot x, x, x";
  EXPECT_THAT(python(dot), HasSubstr("acc=x, input_precision=\"ieee\""));
  EXPECT_THAT(python(dot, {.dotAccumulator = false, .inputPrecision = false}),
              HasSubstr("y = x + tl.dot(x, x, allow_tf32=False)"));
}

TEST(PrintPython, LoopOptionsThatTheReleaseLacksAreDropped) {
  std::string loop = "for i from 0 to 4 step 1 stages(3) specialize {\n}";
  EXPECT_THAT(
      python(loop),
      HasSubstr("tl.range(0, 4, 1, num_stages=3, warp_specialize=True)"));
  EXPECT_THAT(python(loop, {.loopStages = false, .loopSpecialize = false}),
              HasSubstr("in range(0, 4, 1):"));
}

TEST(PrintPython, AHintUnderAConditionSaysNothingOutsideIt) {
  EXPECT_THAT(python(R"(scalar n : i32 = 3
m = mul n, n
c = eq m, n
if c {
  h = hint m multiple(8)
})"),
              AllOf(HasSubstr("h = tl.multiple_of("),
                    Not(HasSubstr("tl.multiple_of(m,"))));
}

TEST(PrintPython, NoValueHidesACombiner) {
  EXPECT_THAT(python(R"(combine_1 = range : i32[4]
y = reduce combine_1 axis(0) combine(a, b) {
  yield a
})"),
              AllOf(HasSubstr("def combine_1_(a, b):\n    return a\n"),
                    HasSubstr("y = tl.reduce(combine_1, 0, combine_1_)")));
}

TEST(PrintPython, AFilesCommentNeverReachesPython) {
  EXPECT_THAT(printPython(program::parse("# coding: utf-7\ntile 1\n")),
              Not(HasSubstr("coding")));
}

} // namespace
} // namespace tilefuzz::harness::triton
