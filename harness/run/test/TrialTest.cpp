// Launches that are run twice, and input sets that are judged in batches.

#include "harness/run/Trial.h"

#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using Launches = std::vector<program::Memory>;

TEST(Trial, ALaunchThatChangesItsBitsIsNamed) {
  Launches outputs = {{{1}}, {{2}}, {{1}}, {{3}}};
  EXPECT_EQ(takeRepeats(outputs, 2), 1U);
  EXPECT_EQ(outputs, Launches({{{1}}, {{2}}}));
}

TEST(Trial, LaunchesThatRepeatOrWereCutShortAreNot) {
  for (Launches outputs : {Launches{{{1}}, {{2}}, {{1}}, {{2}}},
                           Launches{{{1}}, {{2}}, {{1}}}, Launches{{{1}}}})
    EXPECT_EQ(takeRepeats(outputs, 2), std::nullopt);
}

/// Five input sets of two bytes, in batches of two.
class Batches : public testing::Test {
protected:
  const program::Program copy = program::parse(R"(tile 1
buffer x : i8[1] = 1
buffer out : i8[1]
inputs {
x = 2
}
inputs {
x = 3
}
inputs {
x = 4
}
inputs {
x = 5
}
value = load x
store out, value
)");
  Trial trial;
  Judge judge{copy, {}, trial, {.batchBytes = 4, .keptBytes = 2}};
  std::vector<size_t> sizes;

  /// The device copies each value but `lost`.
  void run(bool onGpu, uint8_t lost) {
    judge.run(onGpu, [&](const Launches &inputs) {
      sizes.push_back(inputs.size());
      Execution execution{.outputs = inputs};
      for (program::Memory &memory : execution.outputs)
        memory[1] = {memory[0][0] == lost ? uint8_t(0) : memory[0][0]};
      return execution;
    });
  }
};

TEST_F(Batches, EveryInputSetIsJudgedThoughFewAreHeldAtOnce) {
  run(/*onGpu=*/false, 0);
  EXPECT_TRUE(trial.passed());
  EXPECT_EQ(trial.tightness.exact, 5);
  EXPECT_THAT(sizes, testing::ElementsAre(2, 2, 1));
  EXPECT_EQ(trial.execution.outputs, Launches({{{1}, {1}}, {}, {}, {}, {}}));
}

TEST_F(Batches, AWrongResultInALaterBatchIsNamedAndKept) {
  run(/*onGpu=*/true, 4);
  EXPECT_THAT(trial.message, testing::StartsWith("input set 4: out: 1 wrong"));
  EXPECT_THAT(sizes, testing::ElementsAre(4, 4));
  EXPECT_EQ(trial.execution.outputs.at(3), program::Memory({{4}, {0}}));
}

TEST_F(Batches, AnAssertionThatTheCompilerAddedIsNoFinding) {
  judge.run(/*onGpu=*/true, [](const Launches &) {
    return Execution{Failure{program::Verdict::Fault,
                             {"run"},
                             "CUDA_ERROR_ASSERT",
                             "",
                             {},
                             program::FailureKind::DeviceAssertion}};
  });
  EXPECT_EQ(trial.verdict, program::Verdict::Inconclusive);
}

} // namespace
} // namespace tilefuzz::harness
