// What is kept of a program whose advice meets a known bug.

#include "harness/campaign/SteeredDraws.h"

#include "harness/triage/test/Cases.h"
#include "program/Advice.h"
#include "program/Analysis.h"
#include "program/Random.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

constexpr const char *padded = "padded([[4, 1]], [])";

program::Program through(program::Program program, const char *layout) {
  walk(program.body, [&](program::Op &op) {
    if (op.kind == program::OpKind::Neg)
      op.attributes.advice[program::AdviceKind::Via] = layout;
  });
  return program;
}

struct Advising : BuggyTarget {
  Advising() : BuggyTarget({}) {}
  void advise(program::Program &program, uint64_t seed) const override {
    program = through(
        program, program::Random(seed).chance(0.3) ? padded : "linear([])");
  }
};

struct OneProgram : ProgramSource {
  uint64_t drawn = 0;
  Draw next(int, std::span<Rig>, Avoids) override {
    return {.program = kernelOf("z = neg x"), .dice = drawn++};
  }
  int64_t featurePairs() const override { return 0; }
};

TEST(SteeredDraws, AProgramGetsOtherAdviceBeforeItIsPassedOver) {
  ScratchDirectory out;
  Rig rig = rigOf(std::make_unique<Advising>());
  OneProgram source;
  SteeredDraws draws(source, out.path(), rig, /*steers=*/true);
  program::Program failing = through(kernelOf("z = neg x"), padded);
  Steering &steering = draws.byArch()[0];
  steering.learn(std::make_shared<const Exemplar>(
      StoredFinding{{{.id = "a", .ran = true},
                     {.minimized = true, .trigger = {"advice.via"}}}},
      failing));
  for (int count = 0; count < 400; ++count)
    steering.observe(through(failing, "linear([])"), {program::Verdict::Pass},
                     "");
  for (int count = 0; count < 20; ++count)
    steering.observe(failing, {program::Verdict::Mismatch, {"run"}}, "a");

  for (int count = 0; count < 100; ++count)
    EXPECT_FALSE(draws.isAvoided({&rig, 1}, draws.next(0, {&rig, 1})));
  EXPECT_GT(draws.steeredAway(), 15);
  EXPECT_LT(source.drawn, 105U);
}

} // namespace
} // namespace tilefuzz::harness
