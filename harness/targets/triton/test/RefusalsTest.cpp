// Verdicts for Triton's exceptions. The texts come from releases 3.1 and 3.6.

#include "harness/targets/triton/Refusals.h"

#include "program/Text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using program::Verdict;
using testing::HasSubstr;

const std::string passFailed = "RuntimeError: PassManager::run failed";
const std::string recovered =
    "kernel.py:9:0: error: Failures have been detected while processing an "
    "MLIR pass pipeline\n";

Failure diagnosed(std::string stage, std::string message,
                  std::string log = "") {
  Failure failure{Verdict::CompileError,
                  {std::move(stage)},
                  std::move(message),
                  std::move(log)};
  readException(failure, adapterPackage);
  return failure;
}

/// Of a program with one f16 dot of `rows` by `depth` by 16.
bool isExcused(const std::string &message, const char *version, int arch = 90,
               int rows = 16, int depth = 16,
               const std::string &stage = "frontend") {
  program::Program dot = program::parse(fmt::format(
      "tile 1\na = const 1 : f16[{0}, {1}]\nb = const 1 : f16[{1}, 16]\n"
      "c = const 0 : f32[{0}, 16]\nd = dot a, b, c\n",
      rows, depth));
  Failure failure = diagnosed(stage, message, message);
  excuseRefusal(failure, {dot, releaseNumber(version), arch});
  return failure.verdict == Verdict::Unsupported;
}

TEST(Refusals, OnlyADotThatIsTooSmallForTheReleaseMayBeRefusedAsSuch) {
  std::string small = "AssertionError: Input shapes should have M >= 1, "
                      "N >= 1 and K >= 16";
  EXPECT_TRUE(isExcused(small, "3.6.0", 90, 16, 8));
  EXPECT_FALSE(isExcused(small, "3.6.0", 90, 16, 8, "ttgir"));
  EXPECT_FALSE(isExcused(small, "3.6.0", 90, 16, 16));
  EXPECT_TRUE(isExcused(small, "3.4.0", 90, 8, 16));
  EXPECT_FALSE(isExcused(small, "3.6.0", 90, 8, 16));
}

TEST(Refusals, WhatAnOldReleaseLacksIsARegressionInANewOne) {
  std::string gather =
      "AttributeError: module 'triton.language' has no attribute 'gather'";
  EXPECT_TRUE(isExcused(gather, "3.2.0"));
  for (const char *version : {"3.3.1", "3.10.0+git1f", "4.0", "nightly"})
    EXPECT_FALSE(isExcused(gather, version)) << version;
}

TEST(Refusals, WhatANewReleaseRemovedIsARegressionInAnOldOne) {
  std::string unknown = "custom op 'tt.make_tensor_ptr' is unknown";
  EXPECT_TRUE(isExcused(unknown, "3.8.0"));
  EXPECT_FALSE(isExcused(unknown, "3.6.0"));
}

TEST(Refusals, E4M3MayBeRefusedOnlyOnAnArchitectureWithoutIt) {
  std::string refused = "type fp8e4nv not supported in this architecture";
  EXPECT_TRUE(isExcused(refused, "3.6.0", 80));
  EXPECT_FALSE(isExcused(refused, "3.6.0", 89));
}

TEST(Refusals, AnyOtherErrorInTheFrontEndIsAFinding) {
  EXPECT_EQ(diagnosed("frontend", "AttributeError: module 'triton.language' "
                                  "has no attribute 'where'")
                .verdict,
            Verdict::CompileError);
}

TEST(Refusals, AnAssertionThatMlirRecoveredFromIsAnAssertion) {
  Failure failure = diagnosed(
      "llir", passFailed,
      "python: MMAv2.cpp:570: Assertion `!largeK && \"Currently fp64 don't "
      "support largeK MMA\"' failed.\n" +
          recovered);
  EXPECT_EQ(failure.verdict, Verdict::Assert);
  EXPECT_THAT(failure.message, HasSubstr("largeK"));
}

TEST(Refusals, APassThatFailsWithNoDiagnosticCrashed) {
  EXPECT_EQ(diagnosed("ttgir", passFailed, recovered).verdict, Verdict::Crash);
}

TEST(Refusals, APassErrorIsNamedByItsFirstDiagnostic) {
  Failure failure = diagnosed(
      "llir", passFailed,
      "kernel.py:12:9: error: 'llvm.fcmp' op operand #0 is bad\n" + recovered);
  EXPECT_EQ(failure.verdict, Verdict::CompileError);
  EXPECT_EQ(failure.message, "'llvm.fcmp' op operand #0 is bad");
}

TEST(Refusals, TooFewRegistersIsAShortageAndOtherPtxasErrorsAreFindings) {
  auto verdict = [](const std::string &line) {
    return diagnosed("ptxas",
                     "PTXASError: PTXAS error: Internal Triton PTX "
                     "codegen error",
                     line)
        .verdict;
  };
  EXPECT_EQ(verdict("ptxas fatal   : (C7602) Insufficient registers (64) to "
                    "compile instruction"),
            Verdict::Resources);
  EXPECT_EQ(verdict("ptxas a.ptx, line 9; error   : Arguments mismatch"),
            Verdict::CompileError);
}

} // namespace
} // namespace tilefuzz::harness::triton
