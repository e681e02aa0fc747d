// The faults that have the shapes of field bugs fire on those, and not on a
// near miss.

#include "compiler/test/Fixture.h"

#include <csignal>
#include <sys/time.h>

namespace tilefuzz::compiler {
namespace {

using testing::KilledBySignal;

/// Loads `x`, runs `body`, and stores its `y`.
std::string kernel(std::string_view from, std::string_view to,
                   std::string_view body) {
  return fmt::format("buffer in : {}[256] = whole(seed 1, -2, 2)\n"
                     "buffer out : {}[256]\nscalar n : i32 = 2\n{}{}"
                     "x = load_block source\n{}\nstore_block target, y\n",
                     from, to, wholeBlock("source", "in", from, {16, 16}),
                     wholeBlock("target", "out", to, {16, 16}), body);
}

void compileWith(const std::string &fault, const std::string &statements) {
  Compiler(optionsFor(90, {fault})).compile(parseStatements(statements));
}

testing::AssertionResult escapesTheFieldFaults(const std::string &statements) {
  return runsCorrectly(
      statements,
      optionsFor(90, {"bf16-carry-hang", "fp8-pad-assert", "fp8-widen-fatal",
                      "chained-dot-segfault", "where-inf-finite"}));
}

TEST(FaultsDeathTest, ALoopThatCarriesABf16TileHangs) {
  constexpr const char *loop = "y = for i from 0 to n step 1 carry(sum = x) {\n"
                               "next = add sum, x\nyield next\n}";
  auto compileForASecondOfCpu = [&] {
    itimerval timer = {.it_value = {.tv_sec = 1}};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
    compileWith("bf16-carry-hang", kernel("bf16", "bf16", loop));
  };
  EXPECT_EXIT(compileForASecondOfCpu(), KilledBySignal(SIGVTALRM), "");
  EXPECT_TRUE(escapesTheFieldFaults(kernel("f16", "f16", loop)));
}

TEST(FaultsDeathTest, AZeroPaddedFp8BlockLoadFailsAnAssertion) {
  auto load = [](const char *dtype, const std::string &how) {
    return kernel(dtype, dtype, "y = load_block source " + how);
  };
  EXPECT_DEATH(
      compileWith("fp8-pad-assert", load("f8e5m2", "check(0) pad(zero)")),
      "Assertion .*8-bit padding");
  EXPECT_TRUE(escapesTheFieldFaults(load("f8e5m2", "check(0) pad(nan)")));
  EXPECT_TRUE(escapesTheFieldFaults(load("f16", "check(0) pad(zero)")));
}

TEST(FaultsDeathTest, WideningFp8WithARoundingModeIsFatal) {
  auto widen = [](const char *dtype, const std::string &how) {
    return kernel(dtype, "f32", "y = cast x " + how + " : f32[16, 16]");
  };
  EXPECT_DEATH(
      compileWith("fp8-widen-fatal", widen("f8e4m3", "rounding(nearest)")),
      "LLVM ERROR: unsupported rounding mode");
  EXPECT_TRUE(escapesTheFieldFaults(widen("f8e4m3", "")));
  EXPECT_TRUE(escapesTheFieldFaults(widen("f16", "rounding(nearest)")));
}

TEST(FaultsDeathTest, ANarrowedDotOnTheLeftOfAnotherSegfaults) {
  auto chain = [](const std::string &operands) {
    return kernel("bf16", "f32",
                  "zero = const 0 : f32[16, 16]\nfirst = dot x, x, zero\n"
                  "narrow = cast first : bf16[16, 16]\ny = dot " +
                      operands);
  };
  EXPECT_EXIT(compileWith("chained-dot-segfault", chain("narrow, x, zero")),
              KilledBySignal(SIGSEGV), "");
  EXPECT_TRUE(escapesTheFieldFaults(chain("x, narrow, zero")));
}

TEST(Faults, AnInfinityThatWhereChoosesBecomesFinite) {
  auto use = [](const std::string &op) {
    return kernel("f16", "f16",
                  "low = const -inf : f16[16, 16]\n"
                  "zero = const 0 : f16[16, 16]\nkeep = gt x, zero\ny = " +
                      op);
  };
  EXPECT_THAT(runsCorrectly(use("where keep, x, low"),
                            optionsFor(90, {"where-inf-finite"}))
                  .message(),
              testing::HasSubstr("-655"));
  EXPECT_TRUE(runsCorrectly(use("where keep, x, low")));
  EXPECT_TRUE(escapesTheFieldFaults(use("min x, low")));
}

} // namespace
} // namespace tilefuzz::compiler
