// Which failures count as the same one.

#include "harness/triage/Signature.h"

#include "program/Text.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

Trial failing(Verdict verdict, const Place &place, const std::string &message) {
  Trial trial;
  trial.fail({verdict, place, message});
  return trial;
}

TEST(Signature, WhatVariesBetweenProgramsIsLeftOut) {
  EXPECT_EQ(normalize("loc(\"/tmp/a1/k.py\":12:4): error: %acc_3 of "
                      "tensor<32x64xf16, #blocked> at 0x7ffe10 in "
                      "/src/lib/Pass.cpp:88\nnote: more"),
            "error: %V of TYPE at N in Pass.cpp:N");
}

TEST(Signature, CompileFailuresDifferByVerdictPlaceAndMessage) {
  Trial original = failing(Verdict::Assert, {"lower", "dot"}, "size 32 < 64");
  EXPECT_TRUE(failsTheSameWay(
      original, failing(Verdict::Assert, {"lower", "dot"}, "size 8 < 16")));
  EXPECT_FALSE(failsTheSameWay(
      original, failing(Verdict::Crash, {"lower", "dot"}, "size 32 < 64")));
  EXPECT_FALSE(failsTheSameWay(
      original, failing(Verdict::Assert, {"lower", "load"}, "size 32 < 64")));
  EXPECT_FALSE(failsTheSameWay(
      original, failing(Verdict::Assert, {"lower", "dot"}, "no layout")));
}

TEST(Signature, FramesTellSignalsApartButNotBuilds) {
  Trial one = failing(Verdict::Crash, {"lower", "dot"}, "SIGSEGV");
  Trial other = one;
  one.frames = {"getLayout", "lowerDot"};
  other.frames = {"libc.so+0x10", "lowerLoad"};
  EXPECT_FALSE(failsTheSameWay(one, other));
  EXPECT_TRUE(showsFinding(other, {.signature = signatureOf(one, {})}));

  one.message = other.message = "LLVM ERROR: no such layout";
  EXPECT_TRUE(failsTheSameWay(one, other));
}

TEST(Signature, AHangingCompilerIsNotAHangingKernel) {
  Trial compiling = failing(Verdict::Timeout, {"llvm"}, "over 1 s of CPU time");
  EXPECT_TRUE(failsTheSameWay(
      compiling, failing(Verdict::Timeout, {"llvm"}, "no answer in 10 s")));
  EXPECT_FALSE(
      failsTheSameWay(compiling, failing(Verdict::Timeout, {"run"}, "")));
}

TEST(Signature, AWrongResultIsKnownByItsProgramsOps) {
  EXPECT_EQ(
      signatureOf(failing(Verdict::Mismatch, {"run"}, "out[3] is 1"),
                  program::parseFile("corpus/field/fp8-widen-scale.tile")),
      "mismatch with add cast mul rounding.nearest");
}

} // namespace
} // namespace tilefuzz::harness
