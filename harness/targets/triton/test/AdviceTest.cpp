// What advice changes in a kernel, and where it would change the meaning and so
// is not followed.

#include "harness/emit/test/SameMeaning.h"
#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/TritonTarget.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string python(const std::string &statements, const Dialect &dialect = {}) {
  return printPython(program::parse("tile 2\n" + statements + "\n"), dialect);
}

std::string pythonOfCase(const std::string &name) {
  return printPython(
      program::parseFile("harness/targets/triton/test/cases/" + name));
}

/// `a`, cast from one dtype, and `b` of the other.
std::string mixed(std::string_view from, std::string_view op,
                  std::string_view to) {
  return python(fmt::format("a = const 1 : {0}\nb = const 1 : {2}\n"
                            "c = cast a : {2}\ny = {1} c, b dtypes(implied)\n"
                            "z = eq y, y",
                            from, op, to));
}

TEST(Advice, AssemblyIsOnlyForATileThatFillsAWord) {
  auto masking = [](std::string_view type) {
    return python(fmt::format(
        "a = const 3 : {}\ny = and a, a spell(assembly)\nz = eq y, y", type));
  };
  for (const char *type : {"u8[4]", "i16[2]", "i32"})
    EXPECT_THAT(masking(type), HasSubstr("inline_asm")) << type;
  for (const char *type : {"u8[2]", "i16[1]", "i16"})
    EXPECT_THAT(masking(type), HasSubstr("y = a & a")) << type;
}

TEST(Advice, LeavesOutACastOnlyWherePromotionGivesTheSameDType) {
  EXPECT_THAT(mixed("i32", "add", "f16"),
              AllOf(HasSubstr("y = a + b"), Not(HasSubstr("c = "))));
  EXPECT_THAT(mixed("i32", "mul", "u32"), HasSubstr("y = a * b"));
  EXPECT_THAT(mixed("u32", "mul", "i32"), HasSubstr("y = c * b"));
  EXPECT_THAT(mixed("f64", "add", "f32"), HasSubstr("y = c + b"));
  EXPECT_THAT(mixed("bf16", "add", "f16"), HasSubstr("y = c + b"));
  EXPECT_THAT(mixed("u8", "div", "i32"), HasSubstr("y = c // b"));
  EXPECT_THAT(mixed("i8", "max", "i32"), HasSubstr("tl.maximum(c, b)"));
  EXPECT_THAT(python("a = const 1 : i1\nb = const 3 : i32\nc = cast a : i32\n"
                     "y = div c, b dtypes(implied) numbers(plain)"),
              HasSubstr("y = c // "));
}

TEST(Advice, LeavesOutBroadcastsForAsLongAsTheShapeIsImplied) {
  std::string lines = R"(scalar s : i32 = 3
r = range : i32[4]
row = expand r axis(0)
col = expand r axis(1)
rows = broadcast row : i32[4, 4]
cols = broadcast col : i32[4, 4]
all = splat s : i32[4, 4]
two = const 2 : i32[4, 4]
)";
  EXPECT_THAT(python(lines + "y = add cols, rows shapes(implied)"),
              EndsWith("y = col + r\n"));
  EXPECT_THAT(python(lines + "y = add rows, all shapes(implied)"),
              EndsWith("y = rows + s\n"));
  EXPECT_THAT(
      python(lines + "y = sub two, rows shapes(implied) numbers(plain)"),
      EndsWith("y = two - r\n"));
  EXPECT_THAT(python(lines + "y = sub two, rows numbers(plain)"),
              EndsWith("y = 2 - rows\n"));
}

TEST(Advice, KeepsAConstantThatANumberAloneWouldRound) {
  std::string lines = "buffer p : f64[1]\nc = const {} : f64\n"
                      "store p, c numbers(plain)";
  EXPECT_THAT(python(fmt::format(fmt::runtime(lines), 0.5)),
              HasSubstr("tl.store(p, 0.5)"));
  EXPECT_THAT(python(fmt::format(fmt::runtime(lines), 0.1)),
              HasSubstr("tl.store(p, c)"));
}

TEST(Advice, NeverWeakensAnAtomic) {
  std::string lines = "buffer p : i32[1] = 0\nc = const 1 : i32\n";
  EXPECT_THAT(python(lines + "atomic_add p, c sem(release) scope(cta)"),
              HasSubstr(R"(sem="release", scope="cta"))"));
  EXPECT_THAT(python("launch grid(2)\n" + lines +
                     "y = atomic_add p, c fetch sem(release) scope(cta)"),
              HasSubstr(R"(c, sem="acq_rel"))"));
}

TEST(Advice, MakesNoAccessAtomicThatAnotherMustFollow) {
  std::string lines = "buffer p : i32[1] = 0\ny = load p spell(atomic)\n";
  EXPECT_THAT(python(lines, {.atomicAccess = true}),
              HasSubstr(R"(tl.atomic_load(p, sem="relaxed")"));
  EXPECT_THAT(python(lines + "store p, y", {.atomicAccess = true}),
              HasSubstr("tl.load(p)"));
}

TEST(Advice, GivesAnAccessOneCacheOptionThatItCanTake) {
  EXPECT_THAT(python("buffer p : i1[1] = 0\n"
                     "y = load p cache(wb) evict(last) volatile(on)"),
              HasSubstr(R"(tl.load(p, eviction_policy="evict_last").to()"));
  program::Program program = program::parse(
      "tile 2\nbuffer p : i32[1] = 0\ny = load p cache(cg) volatile(on)\n");
  EXPECT_THAT(printIr(program, usualArch, {}),
              HasSubstr("tt.load %p cacheModifier = cg :"));
  EXPECT_THAT(
      printIr(program, usualArch, {.cachePolicy = true}),
      HasSubstr("<cache_modifier = cg, eviction_policy = evict_normal>} :"));
}

TEST(Advice, NeedsNoLoopAfterStepsThatCoverEveryInputSet) {
  auto loop = [](int steps) {
    return python(fmt::format(
        "scalar n : i32 = 8\nfor i from 0 to n step 2 steps({}) {{\n}}",
        steps));
  };
  EXPECT_THAT(loop(4), EndsWith(R"(
    for step_1 in tl.static_range(0, 8, 2):
        if step_1 < n:
            i = step_1
)"));
  EXPECT_THAT(loop(3), HasSubstr("for i in range(6, n, 2):"));
}

TEST(Advice, NeverPutsAHintOnACall) {
  EXPECT_THAT(python(R"(scalar n : i32 = 8
a = add n, n call(inline)
h = hint a multiple(16))"),
              HasSubstr("    a = n + n\n    h = tl.multiple_of(a, 16)\n"));
}

// TritonTargetTest runs these two cases.
TEST(Advice, NamesTheStandardLibrary) {
  std::string kernel = pythonOfCase("standard-library.tile");
  for (const char *part :
       {"tl.softmax(x, 1, keep_dims=True)", "tl.sigmoid(x)",
        "tl.min(x, 1, keep_dims=True)", "tl.cumsum(m, 0, reverse=True)",
        "tl.xor_sum(m, 0)", "tl.interleave(top, mixed)", "tl.ravel(ordered)",
        "tl.num_programs(0)", "tl.div_rn(", "pack=2", "offsets += lanes",
        "wholes_ptrs.store(woven)", "tl.device_assert("})
    EXPECT_THAT(kernel, HasSubstr(part));
}

TEST(Advice, MakesCallsAndEarlyReturns) {
  std::string kernel = pythonOfCase("calls-and-returns.tile");
  for (const char *part :
       {"noinline=True", "tl.map_elementwise(", "((i, u))", "kept = sum\n",
        " if is_late else last\n", "    if not is_late:\n        return\n"})
    EXPECT_THAT(kernel, HasSubstr(part));
}

TEST(Advice, IsDroppedWhereTheFrontEndIsTooOld) {
  EXPECT_THAT(python("for i from 0 to 2 licm(off) {\n}", {.advice = false}),
              HasSubstr("in range(0, 2, 1):"));
}

TEST(Advice, OnTheLaunchBecomesOptionsAndDebugChecksNoOverflow) {
  llvm::json::Object request = requestFor(
      program::parse(
          "tile 2\nlaunch grid(1) fusion(off) maxnreg(64) debug(on)\n"),
      "python", "");
  EXPECT_EQ(request["options"], llvm::json::Value(llvm::json::Object{
                                    {"enable_fp_fusion", false},
                                    {"maxnreg", 64},
                                    {"debug", true},
                                    {"sanitize_overflow", false}}));
}

TEST(Legalize, SortsAndRandomNumbersKeepTheirMeaningWhenWrittenOut) {
  for (const char *op : {"sort x : u32[2, 16]", "sort x reverse : u32[2, 16]",
                         "topk x : u32[2, 4]", "randint seed, offsets"}) {
    program::Program original =
        program::parse(fmt::format(R"(tile 2
buffer in : u32[32] = edges(seed 3)
buffer out : u32[32]
scalar seed : i32 = -5
from = block_ptr in shape(2, 16) strides(16, 1) offsets(0, 0) : block<u32>[2, 16]
x = load_block from
offsets = bitcast x : i32[2, 16]
y = {}
to = block_ptr out shape(2, 16) strides(16, 1) offsets(0, 0) : block<u32>[2, {}]
store_block to, y
)",
                                   op, op[0] == 't' ? 4 : 16));
    emit::expectSameMeaning(original, emit::legalize(original, {}));
  }
}

} // namespace
} // namespace tilefuzz::harness::triton
