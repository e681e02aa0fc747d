// Expectations, and what counts as meeting them.

#include "harness/campaign/Corpus.h"

#include "program/Error.h"
#include "program/Text.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

TEST(Corpus, TheLastMatchingExpectationCounts) {
  program::Program program = program::parse(R"(tile 1
expect crash target(triton)
expect assert target(triton) release(3.1)
expect mismatch target(triton) release(3.1) arch(sm_80)
)");
  auto expected = [&](const char *name, const char *release, const char *arch) {
    return expectationOf(program,
                         {.name = name, .release = release, .arch = arch})
        .verdict;
  };
  EXPECT_EQ(expected("builtin", "3.1.0", "sm_80"), Verdict::Pass);
  EXPECT_EQ(expected("triton", "3.10.0", "sm_80"), Verdict::Crash);
  EXPECT_EQ(expected("triton", "3.1.0", "sm_90"), Verdict::Assert);
  EXPECT_EQ(expected("triton", "3.1.0", "sm_80"), Verdict::Mismatch);
}

TEST(Corpus, AnExpectationMayHoldOnOneDevice) {
  program::Program program = program::parse(R"(tile 1
expect inconclusive device(emulator)
expect fault device(gpu)
)");
  EXPECT_EQ(expectationOf(program, {.device = "emulator"}).verdict,
            Verdict::Inconclusive);
  EXPECT_EQ(expectationOf(program, {.device = "gpu"}).verdict, Verdict::Fault);
  EXPECT_EQ(expectationOf(program, {.device = "none"}).verdict, Verdict::Pass);
  EXPECT_THROW(program::parse("tile 1\nexpect fault device(h100)\n"),
               InputError);
}

} // namespace
} // namespace tilefuzz::harness
