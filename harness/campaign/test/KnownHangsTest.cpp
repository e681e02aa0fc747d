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
            kernelOf("z = exp x")));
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

} // namespace
} // namespace tilefuzz::harness
