// Which compiles are given up early, and which get the whole deadline.

#include "harness/campaign/KnownHangs.h"

#include "harness/run/test/ScriptedAdapter.h"
#include "harness/targets/Registry.h"
#include "harness/triage/test/Cases.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

/// Its first compile never ends, and a later one passes.
class KnownHangs : public testing::Test {
protected:
  ScratchDirectory scratch;
  std::string mark = scratch.path() / "overran";
  Rig rig = openRig(
      {{scriptedAdapter(R"(echo '{"type": "stage", "stage": "layout"}'; )"
                        "test -e " +
                            mark + " || { touch " + mark +
                            "; while :; do :; done; }; accept",
                        R"("timeout": 2.5)")},
       "none"});

  HurriedTrial run(const char *ops, const std::string &stageOfHang) {
    return runPastKnownHangs(
        rig, kernelOf(ops), {},
        std::make_shared<const Exemplar>(
            StoredFinding{{{.id = "hang",
                            .verdict = Verdict::Timeout,
                            .signature = "timeout in " + stageOfHang},
                           {.minimized = true}}},
            kernelOf("z = exp x")),
        /*dice=*/1);
  }
};

TEST_F(KnownHangs, ARepeatIsGivenUpAndIsNeitherAPassNorAFailure) {
  auto [trial, hang] = run("e = exp x\nz = add e, y", "layout");
  EXPECT_EQ(trial.verdict, Verdict::Slow);
  EXPECT_EQ(hang, "hang");
}

TEST_F(KnownHangs, AnOverrunElsewhereIsCompiledAgain) {
  auto [trial, hang] = run("z = exp x", "lowering");
  EXPECT_EQ(trial.verdict, Verdict::Pass);
  EXPECT_EQ(hang, "");
}

TEST(KnownHang, AFewRepeatsGetTheWholeDeadline) {
  struct Slow : BuggyTarget {
    Slow() : BuggyTarget({}) {}
    Compilation compile(const program::Program &program,
                        const CompileOptions &options) override {
      if (options.timeout > 0 && options.timeout < info().timeout)
        return {Failure{Verdict::Timeout, {"layout"}, "too long"}};
      return BuggyTarget::compile(program, options);
    }
  };
  Rig rig = rigOf(std::make_unique<Slow>());
  program::Program program = kernelOf("z = neg x");
  auto known = std::make_shared<const Exemplar>(
      StoredFinding{{{.signature = "timeout in layout"}}}, program);
  int passed = 0;
  for (uint64_t dice = 0; dice < 200; ++dice)
    passed += runPastKnownHangs(rig, program, {}, known, dice).trial.passed();
  EXPECT_GT(passed, 3);
  EXPECT_LT(passed, 20);
}

} // namespace
} // namespace tilefuzz::harness
