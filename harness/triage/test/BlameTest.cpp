// Which stage a wrong result is blamed on.

#include "harness/triage/Blame.h"

#include "harness/triage/test/Cases.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::OpKind;
using program::Verdict;
using testing::ElementsAre;

Blame blameOf(Rig &rig, const program::Program &program) {
  FailingCase failing = failingOn(rig, program);
  EXPECT_EQ(failing.trial.verdict, Verdict::Mismatch);
  return blame(rig, Symptom::of(failing.trial), failing);
}

TEST(Blame, AWrongResultGoesToThePassWithoutWhichItIsRight) {
  Rig rig = buggyRig({maxBug, negBug});
  EXPECT_EQ(blameOf(rig, kernelOf("z = max x, y")).str(), "buggy/fold-max");
  EXPECT_EQ(blameOf(rig, kernelOf("z = neg x")).str(), "buggy/fold-neg");
}

TEST(Blame, ACleanUpThatOnlyExposesTheBugIsNotGuilty) {
  // On whole numbers `ceil` is as good as `floor`, but `neg` is not.
  Rig rig = buggyRig({{"canonicalize-more", OpKind::Floor, OpKind::Ceil},
                      {"fold-ceil", OpKind::Ceil, OpKind::Neg}});
  Blame result = blameOf(rig, kernelOf("z = floor x"));
  EXPECT_EQ(result.str(), "buggy/fold-ceil");
  EXPECT_THAT(result.cures, ElementsAre("fold-ceil", "canonicalize-more"));
}

TEST(Blame, APassIsRankedByItsDeclaredRoleAndNotByItsName) {
  using program::PassRole;
  Rig rig =
      buggyRig({{"sccp", OpKind::Floor, OpKind::Ceil, 1, PassRole::Specific},
                {"fold", OpKind::Ceil, OpKind::Neg, 1, PassRole::CleanUp}});
  Blame result = blameOf(rig, kernelOf("z = floor x"));
  EXPECT_THAT(result.cures, ElementsAre("sccp", "fold"));
  EXPECT_EQ(result.roles.at("fold"), PassRole::CleanUp);
}

TEST(Blame, WhatNoSinglePassCuresGoesToTheLowering) {
  Rig rig = buggyRig({maxBug, {"fold-again", OpKind::Max, OpKind::Min}});
  Blame result = blameOf(rig, kernelOf("z = max x, y"));
  EXPECT_EQ(result.str(), "lowering");
  EXPECT_EQ(result.cure(), "");
}

TEST(Blame, TritonsKnownBugsGoToTheirPassesOnAmpereAndBlackwell) {
  for (auto [arch, name, guilty] :
       {std::tuple{80, "flattened-empty-loop", "ttgir/fuse_nested_loops"},
        {100, "pipelined-descriptor-misaligned", "ttgir/pipeline"},
        {120, "running-max-of-sums", "ttgir/optimize_thread_locality"}}) {
    Rig rig({.target = {"triton:" TILEFUZZ_TEST_PYTHON, arch},
             .device = "emulator"},
            allTargets());
    FailingCase failing = failingOn(
        rig, program::parseFile(fmt::format("corpus/upstream/{}.tile", name)));
    EXPECT_EQ(blame(rig, Symptom::of(failing.trial), failing).str(), guilty);
  }
}

/// The mock driver stores a wrong byte for a cubin that says so.
class BadAssembler : public BuggyTarget {
public:
  explicit BadAssembler(bool onlyWhenOptimizing)
      : BuggyTarget({}), onlyWhenOptimizing(onlyWhenOptimizing) {}

  Compilation compile(const program::Program &program,
                      const CompileOptions &options) override {
    Compilation compilation = BuggyTarget::compile(program, options);
    std::string cubin =
        options.optimizePtx || !onlyWhenOptimizing ? "miscompiled" : "sound";
    compilation.artifact.cubin.assign(cubin.c_str(),
                                      cubin.c_str() + cubin.size() + 1);
    return compilation;
  }

private:
  bool onlyWhenOptimizing;
};

/// The one kernel that the mock driver knows.
program::Program storeOfSeven() {
  return program::parse(R"(tile 1
buffer out : i8[1]
scalar offset : i64 = 0
at = addptr out, offset
seven = const 7 : i8
store at, seven
)");
}

Blame blameOnMockGpu(bool onlyWhenOptimizing) {
  MockGpu gpu;
  Rig rig = rigOf(std::make_unique<BadAssembler>(onlyWhenOptimizing),
                  Device::Kind::Gpu);
  return blameOf(rig, storeOfSeven());
}

TEST(Blame, RightPtxThatOnlyAnOptimisingPtxasGetsWrongGoesToPtxas) {
  Blame result = blameOnMockGpu(/*onlyWhenOptimizing=*/true);
  EXPECT_EQ(result.str(), "ptxas");
  EXPECT_EQ(result.cure(), ptxasCure);
}

TEST(Blame, AGpuThatAlwaysDiffersFromTheEmulatorBlamesNobody) {
  EXPECT_EQ(blameOnMockGpu(/*onlyWhenOptimizing=*/false).str(), "unknown");
}

/// Its PTX is beyond the emulator, and its pass `spoil` makes the cubin wrong.
class Unemulated : public BuggyTarget {
public:
  Unemulated() : BuggyTarget({}) {}

  Compilation compile(const program::Program &program,
                      const CompileOptions &options) override {
    Compilation compilation = BuggyTarget::compile(program, options);
    std::string &ptx = compilation.artifact.ptx;
    ptx.insert(ptx.rfind("ret;"), "pmevent 1;\n");
    std::string cubin =
        options.skip.contains("spoil") ? "sound" : "miscompiled";
    compilation.artifact.cubin.assign(cubin.c_str(),
                                      cubin.c_str() + cubin.size() + 1);
    compilation.optionalPasses = {{"buggy", "spoil"}, {"buggy", "harmless"}};
    return compilation;
  }
};

TEST(Blame, WhereTheEmulatorCannotRunThePtxTheGpuFindsThePass) {
  MockGpu gpu;
  Rig rig = rigOf(std::make_unique<Unemulated>(), Device::Kind::Gpu);
  Blame result = blameOf(rig, storeOfSeven());
  EXPECT_EQ(result.str(), "buggy/spoil");
  EXPECT_THAT(result.cures, ElementsAre("spoil"));
}

} // namespace
} // namespace tilefuzz::harness
