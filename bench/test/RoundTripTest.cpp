// The check on imports: that it notices a difference, and that it finds none.

#include "bench/RoundTrip.h"
#include "generator/Generator.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::bench {
namespace {

program::Program storing(const std::string &ops) {
  return program::parse("tile 1\nbuffer x : f32[1] = 4\nbuffer out : f32[1]\n"
                        "a = load x\n" +
                        ops + "\nstore out, b\n");
}

TEST(RoundTrip, OnlyEqualSetsAreTheSame) {
  const program::Program exact = storing("b = const 2 : f32");
  const program::Program bounded = storing("b = sqrt a");
  EXPECT_EQ(compare(bounded, bounded).likeness, Likeness::Same);
  EXPECT_EQ(compare(bounded, exact).likeness, Likeness::Tighter);
  EXPECT_EQ(compare(exact, bounded).likeness, Likeness::Looser);
  EXPECT_EQ(compare(exact, storing("b = abs a")).likeness, Likeness::Different);
}

TEST(RoundTrip, GeneratedProgramsComeBackWithTheirOracleResult) {
  RoundTripper roundTrip("triton:" TILEFUZZ_TEST_PYTHON);
  for (uint64_t seed = 0; seed < 15; ++seed) {
    RoundTrip result = roundTrip(generator::generate(seed));
    // Advice may spell an address as an integer, which the language lacks.
    if (result.likeness == Likeness::NotImported &&
        llvm::StringRef(result.detail).contains("'tt.ptr_to_int'"))
      continue;
    // The front end of the pinned Triton loses some values that loops carry.
    EXPECT_TRUE(result.likeness <= Likeness::SameAsPrinted ||
                result.likeness == Likeness::Miscompiled)
        << "seed " << seed << ": " << result.detail;
  }
}

} // namespace
} // namespace tilefuzz::bench
