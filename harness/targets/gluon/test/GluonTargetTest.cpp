// The target against a real Triton, with its PTX run on the emulator.

#include "harness/run/Rig.h"
#include "harness/targets/Registry.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tilefuzz::harness::gluon {
namespace {

using program::Program;
using testing::HasSubstr;
using testing::IsEmpty;

Rig gluonRig(int arch) {
  return openRig({{"gluon:" TILEFUZZ_TEST_PYTHON, arch}, "emulator"});
}

/// `statements` make the f32 tile `y` from `x`, which is loaded with `advice`.
Program around(std::string_view advice, std::string_view statements) {
  return program::parse(fmt::format(R"(tile 2
    buffer in : f32[2048] = whole(seed 1, -9, 9)
    buffer out : f32[2048]
    from = block_ptr in shape(60, 32) strides(32, 1) offsets(0, 0) : block<f32>[64, 32]
    to = block_ptr out shape(64, 32) strides(32, 1) offsets(0, 0) : block<f32>[64, 32]
    x = load_block from check(0) pad(zero) {}
    {}
    store_block to, y)",
                                    advice, statements));
}

Program dotWith(std::string_view advice) {
  return around("", fmt::format(R"(a = cast x : f16[64, 32]
    pairs = reshape a : f16[32, 32, 2]
    b, unused = split pairs
    y = dot a, b, x {})",
                                advice));
}

void expectPassWith(Rig &rig, const Program &program, const char *instruction) {
  Trial trial = rig.run(program);
  ASSERT_EQ(name(trial.verdict), "pass") << trial.message << print(program);
  EXPECT_TRUE(trial.artifact->ptx.find(instruction) != std::string::npos)
      << instruction;
}

TEST(GluonTarget, EachPassageAndUnitIsUsedAndKeepsTheMeaning) {
  Rig rig = gluonRig(90);
  EXPECT_THAT(rig.target().info().failedProbes, IsEmpty());
  expectPassWith(
      rig,
      around(R"x(via("swizzled(4, 1, 8, [1, 0])") issue(async) slot(1) )x"
             R"x(view("permute([1, 0])") halves(0))x",
             R"x(y = add x, x via("nvmma(64)") view("reshape([32, 64])") )x"
             R"x(reload("operand(0, mma(2, [2, 2], [16, 8]), 2)"))x"),
      "cp.async.ca");
  expectPassWith(rig, program::parseFile("corpus/language/histogram.tile"),
                 "shared");
  expectPassWith(rig, dotWith(""), "mma.sync");
  expectPassWith(
      rig, dotWith(R"x(layout("blocked([2, 2], [4, 8], [4, 1], [1, 0])"))x"),
      "fma.rn.f32");
  expectPassWith(rig,
                 dotWith(R"x(layout("mma(3, [4, 1], [16, 32, 16])") )x"
                         R"x(factors("nvmma(64)") issue(async))x"),
                 "wgmma.mma_async");
  expectPassWith(
      rig, program::parseFile("harness/targets/triton/test/cases/regions.tile"),
      "bra");
}

TEST(GluonTarget, AWideDotOfIntegersTakesNarrowerInstructions) {
  Rig rig = gluonRig(90);
  expectPassWith(rig, program::parse(R"x(tile 2
    buffer out : i32[16384]
    a = const -88 : i8[64, 32]
    b = const 28 : i8[32, 256]
    c = const 0 : i32[64, 256]
    y = dot a, b, c layout("mma(3, [4, 1], [16, 256, 32])")
    to = block_ptr out shape(64, 256) strides(256, 1) offsets(0, 0) : block<i32>[64, 256]
    store_block to, y)x"),
                 "m64n128k32");
}

TEST(GluonTarget, ADotInTensorMemoryHasNoRace) {
  Rig rig = gluonRig(100);
  expectPassWith(rig, dotWith(R"x(layout("tmem([64, 32])"))x"), "tcgen05.mma");
}

TEST(GluonTarget, WhatOnlyTheNewestReleaseHasIsUsedThereAndIgnoredBefore) {
  Rig newest =
      openRig({{"gluon:" TILEFUZZ_TEST_NEWEST_PYTHON, 100}, "emulator"});
  EXPECT_THAT(newest.target().info().failedProbes, IsEmpty());
  Rig older = gluonRig(100);
  for (
      auto [advice, statements, instruction] :
      {std::tuple("policy(l2)",
                  R"x(y = abs x via("nvmma(64)") write(bits) read(gather))x",
                  "createpolicy.fractional"),
       {"policy(prefetch) infer(coalesced)",
        R"x(i = cast x via("linear([])") write(add) read(gather) along(1) : i32[64, 32]
             y = cast i infer(auto) : f32[64, 32])x",
        "red.shared"},
       {"infer(auto)",
        R"x(y = mul x, x issue(pairs) layout("blocked([1, 2], [4, 8], [4, 1], [1, 0])"))x",
        "mul.f32x2"}}) {
    expectPassWith(newest, around(advice, statements), instruction);
    expectPassWith(older, around(advice, statements), "st.global");
  }
}

TEST(GluonTarget, AFailureHasItsPlaceAConfirmedScriptAndNoLayoutInItsMessage) {
  Rig rig = gluonRig(90);
  for (auto [name, place] :
       {std::pair("async-copy-to-padded", "llir/to_llvmir"),
        {"split-of-operand", "frontend"}}) {
    Program bug =
        program::parseFile(fmt::format("corpus/upstream/gluon-{}.tile", name));
    Failure failure = rig.target().compile(bug, {}).failure.value();
    EXPECT_EQ(failure.place.str(), place);
    EXPECT_THAT(failure.message, testing::Not(HasSubstr("#ttg.")));
    Exhibits exhibits = rig.target().document({bug, failure, failure.place});
    EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
    EXPECT_THAT(exhibits.files["repro.py"], HasSubstr("@gluon.jit"));
  }
}

} // namespace
} // namespace tilefuzz::harness::gluon
