// Frames from real crashes of this program, and from logs of Triton 3.6.0.

#include "harness/workers/Backtrace.h"

#include "harness/workers/Failure.h"
#include "harness/workers/Symbols.h"

#include <gmock/gmock.h>
#include <llvm/Support/ErrorHandling.h>

#include <cassert>
#include <csignal>

namespace tilefuzz::harness {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

std::string fixture(const std::string &name) {
  return readFile("harness/workers/test/logs/" + name);
}

volatile int zero = 0;

[[clang::optnone]] void writeToNull() {
  *static_cast<volatile int *>(nullptr) = 1;
}
[[clang::optnone]] void failAssertion() { assert(zero == 1); }
[[clang::optnone]] void giveUp() { llvm::report_fatal_error("no"); }
[[clang::optnone]] void recurse() {
  if (zero == 0)
    recurse();
}

[[clang::optnone]] void crashIn(void (*function)()) {
  printStackOnCrash();
  function();
}

MATCHER_P2(HasTopFrames, first, second, "") {
  std::vector<std::string> frames = findFrames(arg);
  *result_listener << testing::PrintToString(frames);
  return frames.size() == 3 && frames[0].ends_with(first) &&
         frames[1].ends_with(second);
}

TEST(Backtrace, ACrashKeepsItsSignalAndNamesTheFunctionsBelowTheReport) {
  testing::KilledBySignal faults(SIGSEGV), aborts(SIGABRT);
  EXPECT_EXIT(crashIn(writeToNull), faults,
              HasTopFrames("::writeToNull", "::crashIn"));
  EXPECT_EXIT(crashIn(failAssertion), aborts,
              HasTopFrames("::failAssertion", "::crashIn"));
  EXPECT_EXIT(crashIn(giveUp), aborts, HasTopFrames("::giveUp", "::crashIn"));
}

MATCHER_P(HasOnlyFrame, name, "") {
  std::vector<std::string> frames = findFrames(arg);
  return frames.size() == 1 && frames[0].ends_with(name);
}

TEST(Backtrace, AFunctionThatOverflowsTheStackIsNamedOnce) {
  EXPECT_EXIT(crashIn(recurse), testing::KilledBySignal(SIGSEGV),
              HasOnlyFrame("::recurse"));
}

TEST(Backtrace, GenericFramesServeOnlyWhereThereAreNoOthers) {
  std::string log = "Native stack:\nlibc.so.6(+0x3c050)[0x1]\n"
                    "t.so(_ZNK4mlir9Attribute10getContextEv+0)[0x2]\n";
  EXPECT_THAT(findFrames(log), ElementsAre("mlir::Attribute::getContext"));
  log += "t.so(_ZN4mlir6triton5lowerEv+0x9)[0x3]\n"
         "t.so(_ZN4mlir6detail4walkEv+0x9)[0x4]\n"
         "t.so(_ZN4llvm8LoopInfo7analyzeEv+0x9)[0x5]\n";
  EXPECT_THAT(findFrames(log),
              ElementsAre("mlir::triton::lower", "llvm::LoopInfo::analyze"));
}

TEST(Backtrace, AnExitAfterATracebackHasTheExceptionThatWasNotHandled) {
  Reply death = {.end = Reply::End::Died,
                 .cause = "exit status 1",
                 .exitStatus = 1,
                 .log = "Traceback (most recent call last):\n"
                        "  File \"a.py\", line 1, in probe\nOSError: no\n" +
                        fixture("front-end-exception.log")};
  EXPECT_EQ(failureOf(death).message,
            "ValueError: Shape element 1 must be a power of 2");
  death.cause = "SIGKILL";
  death.exitStatus.reset();
  EXPECT_EQ(failureOf(death).message, "SIGKILL");
}

TEST(Backtrace, WithoutSymbolsAFrameIsALibraryAndAnOffset) {
  Reply death = {.end = Reply::End::Died,
                 .log = fixture("assertion-in-pass.log")};
  EXPECT_THAT(failureOf(death).frames,
              ElementsAre("libtriton.so+0x3e4fdab", "libtriton.so+0x3e4d5e1",
                          testing::StartsWith("libtriton.so+0x")));
}

TEST(Backtrace, APythonExceptionHasTheInnermostFramesOfItsFirstCause) {
  std::string log = fixture("front-end-exception.log");
  EXPECT_THAT(findFrames(log),
              ElementsAre("_utils.py:validate_block_shape",
                          "core.py:_shape_check_impl", "core.py:full"));
  EXPECT_THAT(findFrames(log, "language"),
              Each(testing::Not(testing::StartsWith("core.py"))));
}

TEST(Backtrace, ALogWithNoStackHasNoFrames) {
  EXPECT_THAT(findFrames("error: no\n"), IsEmpty());
  EXPECT_THAT(findFrames("Native stack:\nlibc.so.6(+0x"), IsEmpty());
}

TEST(Symbols, ANameLosesItsParametersAndTemplateArgumentsButNotItsOperator) {
  EXPECT_EQ(plainName("_ZNSt6vectorIiSaIiEE9push_backERKi.cold"),
            "std::vector::push_back");
  EXPECT_EQ(plainName("_ZN1aIiElsEi"), "a::operator<<");
  EXPECT_EQ(plainName("main"), "main");
}

TEST(Symbols, AFileThatIsNoLibraryNamesNothing) {
  ScratchDirectory scratch;
  writeFile(scratch.path() / "cut", readFile("/proc/self/exe").substr(0, 100));
  for (std::string file : {"cut", "missing", "."})
    EXPECT_EQ(findFunction((scratch.path() / file).string(), 0x1000), "");
}

} // namespace
} // namespace tilefuzz::harness
