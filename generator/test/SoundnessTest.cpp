// Whole generated programs, run with random legal rounding, stay inside the
// oracle's bounds.

#include "oracle/test/Containment.h"

#include "generator/test/Samples.h"

namespace tilefuzz::generator {
namespace {

TEST(Soundness, SimulatedRunsOfGeneratedProgramsLandInsideTheBounds) {
  const oracle::Contract contracts[] = {
      oracle::Contract::weakest(), {.fusesMultiplyAdd = true}, {}};
  uint64_t runs = 0;
  auto check = [&](const program::Program &program) {
    const oracle::Contract &contract = contracts[runs++ % std::size(contracts)];
    for (size_t set = 0; set < program.inputSets(); ++set)
      EXPECT_TRUE(oracle::staysInside(program, set, contract, runs));
  };
  // A large dot takes as long as dozens of other programs.
  for (const char *profile : {"default", "extras", "brief"})
    forEachProgram(60, {.profile = profile, .without = {"dot.large"}}, check);
  forEachProgram(3, {"large-dots"}, check);
}

} // namespace
} // namespace tilefuzz::generator
