// Verdicts for Triton's exceptions. The texts come from releases 3.1 and 3.6.

#include "harness/targets/triton/Refusals.h"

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
  diagnose(failure);
  return failure;
}

TEST(Refusals, ADocumentedRefusalIsUnsupportedOnlyInItsOwnStage) {
  std::string small = "AssertionError: Input shapes should have M >= 1, "
                      "N >= 1 and K >= 16";
  EXPECT_EQ(diagnosed("frontend", small, small).verdict, Verdict::Unsupported);
  EXPECT_EQ(diagnosed("ttgir", small, small).verdict, Verdict::Assert);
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
