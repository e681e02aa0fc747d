// Which failures count as the same one.

#include "harness/triage/Signature.h"

#include "program/Text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

Trial failing(Verdict verdict, const Place &place, const std::string &message) {
  Trial trial;
  trial.fail({verdict, place, message});
  return trial;
}

TEST(Signature, TheTypeOfALeftoverValueIsNoPartOfIt) {
  EXPECT_EQ(
      normalize("materialization from () to ('i1') that remained"),
      normalize("materialization from () to ('tensor<8xf32>') that remained"));
}

TEST(Signature, WhatVariesBetweenProgramsIsLeftOut) {
  EXPECT_EQ(normalize("loc(\"/tmp/a1/k.py\":12:4): error: %acc_3 of "
                      "tensor<32x64xf16, #blocked> at 0x7ffe10 in "
                      "/src/lib/Pass.cpp:88\nnote: more"),
            "error: %V of TYPE at N in Pass.cpp:N");
}

TEST(Signature, OnlyTheKindOfARegisterLayoutIsPartOfIt) {
  EXPECT_EQ(normalize("bad: #ttg.slice<{dim = 0, parent = #ttg.blocked<{order "
                      "= [1, 0]}>}>, not #ttg.linear<{lane = [[1]]}>."),
            "bad: #ttg.slice, not #ttg.linear.");
  EXPECT_EQ(normalize("got tensor<8xf32, #ttg.blocked<{order = [0]}>>"),
            "got TYPE");
}

TEST(Signature, BuffersThatServeDifferentEndsTellErrorsApart) {
  auto about = [](const char *parameter) {
    return normalize(
        fmt::format("cannot read '!ttg.memdesc<32x8xi8, #ttg.nvmma_shared<{{"
                    "transposed = false, {}}}>, #ttg.shared_memory>' as B",
                    parameter));
  };
  EXPECT_NE(about("fp4Padded = true"), about("CGALayout = [[0, 1]]"));
}

TEST(Signature, AFindingThatWasStoredWithItsLayoutIsStillShown) {
  reports::Finding stored{
      {.signature =
           "compile-error in ttgir/plan: bad #ttg.blocked<{order = [N]}>"},
      {.message = "bad #ttg.blocked<{order = [0]}>"}};
  auto shows = [&](const char *pass, const char *message) {
    return showsFinding(
        failing(Verdict::CompileError, {"ttgir", pass}, message), stored);
  };
  EXPECT_TRUE(shows("plan", "bad #ttg.blocked<{order = [0]}>"));
  EXPECT_FALSE(shows("plan", "odd #ttg.blocked<{order = [0]}>"));
  EXPECT_FALSE(shows("fold", "bad #ttg.blocked<{order = [0]}>"));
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
  EXPECT_TRUE(showsFinding(other, {{.signature = signatureOf(one, {})}}));

  one.message = other.message = "LLVM ERROR: no such layout";
  EXPECT_TRUE(failsTheSameWay(one, other));
}

TEST(Signature, ACrashShowsAFindingUnlessItPlainlyLiesElsewhere) {
  Trial trial = failing(Verdict::Crash, {"llir", "lower"}, "the pass stopped");
  trial.frames = {"getLayout", "lowerDot", "run"};
  auto shows = [&](const std::string &site) {
    return showsFinding(
        trial, {{.signature = "crash in llir/lower: the pass stopped" + site}});
  };
  EXPECT_EQ(signatureOf(trial, {}),
            "crash in llir/lower: the pass stopped, from getLayout < lowerDot");
  for (const char *site :
       {"", ", from getLayout < lowerDot", ", from lowerDot < run",
        ", from inlined < getLayout", ", from t.so+0x10 < t.so+0x20",
        ", from mlir::Attribute::getContext < mlir::Value::getType"})
    EXPECT_TRUE(shows(site)) << site;
  EXPECT_FALSE(shows(", from getMask < lowerLoad"));
  EXPECT_FALSE(shows(", from getMask < lowerDot"));
}

Trial dyingAt(int line, const std::string &function,
              const std::string &statement, const std::string &exception) {
  Trial trial;
  trial.fail(failureOf(
      {.end = Reply::End::Died,
       .cause = "exit status 1",
       .exitStatus = 1,
       .place = {"compile"},
       .log = "Traceback (most recent call last):\n  File \"/v" +
              std::to_string(line) + "/a.py\", line " + std::to_string(line) +
              ", in " + function + "\n    " + statement + "\n" + exception}));
  return trial;
}

TEST(Signature, AnExceptionIsKnownByWhatRaisedItAndNotByItsLine) {
  Trial one = dyingAt(3, "fold", "ops[i]", "IndexError: 4 of 2");
  EXPECT_TRUE(
      failsTheSameWay(one, dyingAt(9, "fold", "ops[i]", "IndexError: 7 of 1")));
  for (const Trial &other :
       {dyingAt(3, "fold", "ops[i]", "KeyError: 4 of 2"),
        dyingAt(3, "fuse", "ops[i]", "IndexError: 4 of 2"),
        dyingAt(4, "fold", "use[i]", "IndexError: 4 of 2")})
    EXPECT_FALSE(failsTheSameWay(one, other));
  EXPECT_FALSE(failsTheSameWay(dyingAt(3, "f", "assert a", "AssertionError"),
                               dyingAt(4, "f", "assert b", "AssertionError")));

  EXPECT_TRUE(showsFinding(one, {{.signature = signatureOf(one, {})}}));
  EXPECT_TRUE(
      showsFinding(one, {{.signature = "crash in compile: exit status N"}}));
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
