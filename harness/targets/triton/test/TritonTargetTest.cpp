// Both routes against a real Triton, with its PTX run on the emulator.

#include "harness/run/Rig.h"
#include "harness/targets/Registry.h"
#include "harness/targets/triton/test/PatchedPython.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using program::Verdict;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::ThrowsMessage;

Rig tritonRig(const std::string &route,
              const std::string &python = TILEFUZZ_TEST_PYTHON) {
  return openRig({{route + ":" + python, 90}, "emulator"});
}

void expectPass(Rig &rig, const std::filesystem::path &file) {
  Trial trial = rig.run(program::parseFile(file));
  EXPECT_EQ(name(trial.verdict), "pass") << file << ": " << trial.message;
}

void expectTheCasesPass(Rig &rig) {
  for (const auto &entry :
       std::filesystem::directory_iterator("harness/targets/triton/test/cases"))
    expectPass(rig, entry.path());
}

TEST(TritonTarget, ThePythonRouteMeansWhatTheLanguageSays) {
  Rig rig = tritonRig("triton");
  EXPECT_THAT(rig.target().info().failedProbes, IsEmpty());
  expectTheCasesPass(rig);
  expectPass(rig, "corpus/field/fp8-widen-scale.tile");
}

TEST(TritonTarget, TheNewestReleaseTakesAtomicAccessesAndStealsWork) {
  Rig rig = openRig({{"triton:" TILEFUZZ_TEST_NEWEST_PYTHON, 100}, "emulator"});
  EXPECT_THAT(rig.target().info().failedProbes, IsEmpty());
  Trial trial = rig.run(
      program::parseFile("harness/targets/triton/test/cases/accesses.tile"));
  ASSERT_EQ(name(trial.verdict), "pass") << trial.message;
  for (const char *part : {"clusterlaunchcontrol.try_cancel", "vprintf",
                           "st.relaxed.gpu", "globaltimer"})
    EXPECT_TRUE(trial.artifact->ptx.find(part) != std::string::npos) << part;
  Trial ticket = rig.run(program::parse(R"(tile 2
    launch grid(4) warps(1) clc(on)
    buffer turn : i32[1] = 0
    buffer out : i32[4]
    id = program_id axis(0)
    zero = const 0 : i32
    one = const 1 : i32
    first = const 1 : i1
    while first {
      now = atomic_add turn, zero fetch
      again = ne now, id
      yield again
    }
    own = addptr out, id
    store own, id
    barrier
    old = atomic_add turn, one fetch)"));
  EXPECT_EQ(name(ticket.verdict), "pass") << ticket.message;
}

TEST(TritonTarget, TheIrRouteMeansTheSameAndReachesCastsThatPythonCannot) {
  Rig rig = tritonRig("triton-ir");
  expectTheCasesPass(rig);
  EXPECT_EQ(rig.run(program::parse("tile 1\nx = const 1 : f32[1, 1]\n"
                                   "y = dot x, x, x\n"))
                .verdict,
            Verdict::Unsupported);
  Trial trial =
      rig.run(program::parseFile("corpus/field/fp8-widen-scale.tile"));
  EXPECT_EQ(trial.verdict, Verdict::Crash);
  EXPECT_EQ(trial.place.str(), "llir/to_llvmir");
  EXPECT_THAT(trial.message, HasSubstr("Unsupported rounding mode"));
}

TEST(TritonTarget, BothRoutesTakeScaledDotsAndEveryUseOfADescriptor) {
  for (const std::string route : {"triton", "triton-ir"})
    for (auto [arch, names] :
         {std::pair(80, std::vector{"descriptor-rows", "descriptor-atomics",
                                    "host-descriptors"}),
          {90, {"scaled-dots", "descriptor-atomics", "host-descriptors"}},
          {100, {"scaled-dots", "float-scales", "descriptor-rows"}}}) {
      SCOPED_TRACE(fmt::format("{} for sm_{}", route, arch));
      Rig rig = openRig({{route + ":" TILEFUZZ_TEST_PYTHON, arch}, "emulator"});
      for (const char *name : names)
        expectPass(rig, fmt::format("corpus/language/{}.tile", name));
    }
}

TEST(TritonTarget, TheLeastScaleIsTakenForZeroWhereTheDotIsEmulated) {
  for (int arch : {90, 120}) {
    Rig rig = openRig({{"triton:" TILEFUZZ_TEST_PYTHON, arch}, "emulator"});
    Trial trial = rig.run(
        program::parseFile("corpus/upstream/scaled-dot-least-scale.tile"));
    EXPECT_EQ(trial.verdict, Verdict::Mismatch) << trial.message;
  }
}

TEST(TritonTarget, ARemovedFeatureIsReplacedAndACrashingProbeIsAFinding) {
  ScratchDirectory scratch;
  Rig rig = tritonRig("triton", patchedPython(scratch, R"(
@tl.core.builtin
def removed(*args, _semantic=None, **kwargs):
    raise NotImplementedError("Block pointers have been removed")
tl.make_block_ptr = removed
tl.math.exp2 = tl.core.builtin(lambda x, _semantic=None: os.abort()))"));
  const TargetInfo &info = rig.target().info();
  EXPECT_THAT(info.unsupported, Contains(Key("tl.make_block_ptr")));
  expectPass(rig, "harness/targets/triton/test/cases/windows.tile");

  EXPECT_FALSE(info.unsupported.contains("exp2"));
  ASSERT_EQ(info.failedProbes.size(), 1);
  EXPECT_EQ(rig.run(info.failedProbes[0]).verdict, Verdict::Crash);
}

TEST(TritonTarget, EachBlockOfAClusterIsInTheGridAndHasItsOwnScratch) {
  program::Program copy = program::parse(R"(tile 1
launch grid(3, 2) warps(4) stages(1) ctas(2)
buffer in : f32[1024] = 1
buffer out : f32[1024]
source = descriptor in shape(32, 32) strides(32, 1) : desc<f32>[32, 32]
x = load_desc source offsets(0, 0)
sink = block_ptr out shape(32, 32) strides(32, 1) offsets(0, 0) : block<f32>[32, 32]
store_block sink, x
)");
  auto target = openTarget({"triton:" TILEFUZZ_TEST_PYTHON, 90});
  program::Artifact artifact =
      target->compile(copy, {.assemble = false}).artifact;
  EXPECT_EQ(artifact.cluster, 2);
  EXPECT_THAT(artifact.grid, testing::ElementsAre(6, 2, 1));
  constexpr uint64_t tensorMapBytes = 128;
  EXPECT_EQ(artifact.arguments.at(2).bytes, 12 * tensorMapBytes);
}

TEST(TritonTarget, SkippingAnOptionalPassShowsWhichOneIsGuilty) {
  Rig rig = tritonRig("triton");
  program::Program loops =
      program::parseFile("harness/targets/triton/test/bugs/empty-loop.tile");
  using program::PassRole;
  std::vector<OptionalPass> passes =
      rig.target().compile(loops, {.assemble = false}).optionalPasses;
  ASSERT_THAT(passes, Contains(testing::FieldsAre("ttgir", "fuse_nested_loops",
                                                  PassRole::Specific)));
  EXPECT_THAT(passes, Contains(testing::FieldsAre("ttgir", "pipeline",
                                                  PassRole::Pipeliner)));
  EXPECT_THAT(passes.front(),
              testing::FieldsAre("frontend", "frontend", PassRole::FrontEnd));

  Device emulator(Device::Kind::Emulator);
  auto isRightWithout = [&](const std::string &pass) {
    Compilation compilation =
        rig.target().compile(loops, {.assemble = false, .skip = {pass}});
    Execution execution =
        emulator.run(compilation.artifact, {materialize(loops, 0)});
    return oracle::Prediction(loops, 0, rig.contract())
        .compare(execution.outputs.at(0))
        .empty();
  };
  EXPECT_TRUE(isRightWithout("fuse_nested_loops"));
  EXPECT_FALSE(isRightWithout("optimize_module"));
  EXPECT_FALSE(isRightWithout("frontend"));

  // Only the IR route keeps the rounding mode that this case fails by.
  EXPECT_TRUE(
      rig.target()
          .compile(program::parseFile("corpus/field/fp8-widen-scale.tile"),
                   {.skip = {"frontend"}})
          .failure);
}

TEST(TritonTarget, AFunctionThatThisReleaseShouldHaveIsMissedAsAFinding) {
  ScratchDirectory scratch;
  Rig rig = tritonRig("triton", patchedPython(scratch, "del tl.gather"));
  const TargetInfo &info = rig.target().info();
  EXPECT_FALSE(info.unsupported.contains("gather"));
  ASSERT_EQ(info.failedProbes.size(), 1);
  EXPECT_EQ(rig.run(info.failedProbes[0]).verdict, Verdict::CompileError);
}

TEST(TritonTarget, WhatNoDocumentAllowsIsAMismatch) {
  std::map<int, std::vector<std::string>> cases = {
      {80, {"e5m2-ties-away", "e5m2-overflows", "i32-to-bf16-rounds-twice"}},
      {89, {"fp8-rounds-twice"}},
      {90,
       {"floor-of-subnormal", "i8-dot-saturates", "full-of-negative-zero",
        "negation-of-zero"}}};
  for (const auto &[arch, names] : cases) {
    Rig rig = openRig({{"triton:" TILEFUZZ_TEST_PYTHON, arch}, "emulator"});
    for (const std::string &stem : names)
      EXPECT_EQ(rig.run(program::parseFile("corpus/upstream/" + stem + ".tile"))
                    .verdict,
                Verdict::Mismatch)
          << stem;
  }
}

TEST(TritonTarget, FusionIsNotAllowedOnceItIsSwitchedOff) {
  ScratchDirectory scratch;
  Rig rig = tritonRig(
      "triton",
      patchedPython(scratch,
                    R"(os.environ["TRITON_DEFAULT_FP_FUSION"] = "0")"));
  EXPECT_FALSE(rig.contract().fusesMultiplyAdd);
  expectTheCasesPass(rig);
}

TEST(TritonTarget, UnpublishedTensorCoresGetLooserDotsAndANotice) {
  auto target = openTarget({"triton:" TILEFUZZ_TEST_PYTHON, 70});
  const oracle::Contract &contract = target->info().contract;
  EXPECT_EQ(contract.dots, oracle::Contract::weakest().dots);
  EXPECT_THAT(contract.casts, IsEmpty());
  EXPECT_THAT(target->info().notices, Contains(HasSubstr("sm_70")));
}

TEST(TritonTarget, AnUnknownArchitectureIsAnErrorAndNoFinding) {
  EXPECT_THAT(
      [] { openTarget({"triton:" TILEFUZZ_TEST_PYTHON, 95}); },
      ThrowsMessage<EnvironmentError>(HasSubstr("cannot compile for sm_95")));
}

} // namespace
} // namespace tilefuzz::harness::triton
