// `tilefuzz capture` on real scripts.

#include "harness/capture/test/UsersProgram.h"
#include "program/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kernels = scripts + "kernels.py";
const std::string examples = "harness/capture/test/examples/";

using Capture = UsersProgram;

TEST_F(Capture, UsersKernelsPassOnTheInTreeCompiler) {
  for (auto [name, launches] :
       {std::pair("vector_add.py", 3), std::pair("softmax.py", 1),
        std::pair("layer_norm.py", 1), std::pair("matmul.py", 3)}) {
    Output captured =
        capture({"--json", "--target", "builtin"}, {examples + name});
    EXPECT_THAT(captured.err, HasSubstr("there is no GPU"));
    EXPECT_EQ(captured.json().getObject("check")->getInteger("passed"),
              launches)
        << captured.out;
  }
}

TEST_F(Capture, AttentionPassesInFp8OnTritonWhereABuriedBugShows) {
  capture({}, {examples + "attention.py", "1", "1", "128"});
  capture({}, {examples + "buried_bug.py"});
  Output checked = tilefuzz({"check", path("cases/attention-3.tile"),
                             path("cases/assimilate.tile"), "--target",
                             tritonTarget, "--device", "emulator", "-j", "1"});
  EXPECT_THAT(checked.out, HasSubstr("1 passed, 1 failed, 0 skipped"));
  EXPECT_THAT(checked.out, testing::ContainsRegex("assimilate.tile.*assert"));
}

TEST_F(Capture, ARepeatIsSavedOnceAcrossProcessesAndRuns) {
  Output captured = capture({"--shapes", "2"}, {kernels, "repeats"});
  EXPECT_THAT(captured.err, HasSubstr("scale: only its first 2 shapes"));
  EXPECT_EQ(llvm::StringRef(captured.out).count(".tile: scale at"), 2);
  capture({}, {kernels, "launch"});
  ASSERT_THAT(files(), ElementsAre("scale-2.tile", "scale.tile"));
  program::Memory inputs =
      materialize(program::parseFile(path("cases/scale.tile")), 0);
  auto floatAt = [&](size_t parameter, int64_t index) {
    using program::DType;
    return decodeFloat(DType::F32,
                       readElement(inputs[parameter], DType::F32, index));
  };
  EXPECT_EQ(floatAt(0, 127), 127);
  EXPECT_EQ(floatAt(2, 0), 0.5);
}

TEST_F(Capture, WorksUnderPytestAndKeepsTheUsersSitecustomize) {
  writeFile(path("site/sitecustomize.py"),
            "import sys; print('my own', file=sys.stderr)\n");
  Output captured =
      capture({"--json", "--target", "builtin"},
              {"-m", "pytest", "-q", "-p", "no:cacheprovider", kernels});
  EXPECT_THAT(captured.err, HasSubstr("my own\n"));
  EXPECT_EQ(captured.json().getString("ending"), "exit status 0");
  EXPECT_EQ(captured.json().getObject("check")->getInteger("passed"), 1);
}

TEST_F(Capture, ATargetIsCheckedFirstAndWhatItCannotTakeIsSkipped) {
  EXPECT_EQ(capture({"--target", "nosuch"}, {kernels, "faulty"}).status, 2);
  EXPECT_THAT(files(), ElementsAre());
  EXPECT_THAT(capture({"--target", "builtin"}, {kernels, "faulty"}).out,
              HasSubstr("1 skipped"));
}

TEST_F(Capture, AKernelWhoseResultsWereNotCheckedHasNotPassed) {
  Output captured =
      capture({"--target", tritonTarget}, {kernels, "only_assembly"});
  EXPECT_EQ(captured.status, 3);
  EXPECT_THAT(captured.out, HasSubstr("0 passed, 0 failed, 1 skipped"));
}

TEST_F(Capture, LaunchesBeyondALimitThatNobodyChoseAreNotChecked) {
  EXPECT_EQ(capture({"--target", "builtin"}, {kernels, "many_shapes"}).status,
            3);
  EXPECT_EQ(capture({"--target", "builtin", "--shapes", "1"},
                    {kernels, "many_shapes"})
                .status,
            0);
}

TEST_F(Capture, ALaunchThatTheFrontEndFailsOnFailsTheRun) {
  for (const char *script : {"front_end_raises", "front_end_dies", "crash"}) {
    Output captured = capture({"--target", "builtin"}, {kernels, script});
    EXPECT_EQ(captured.status, 1) << script << captured.out << captured.err;
    EXPECT_THAT(captured.out, HasSubstr("1 passed"));
  }
}

TEST_F(Capture, ACommandThatFailsMayHaveHadMoreLaunches) {
  EXPECT_EQ(capture({"--target", "builtin"}, {kernels, "exits_early"}).status,
            3);
}

TEST_F(Capture, NamesTheUsersLineForAFaultAndForAnOpOutsideTheLanguage) {
  Output captured = capture({}, {kernels, "faulty"});
  ASSERT_THAT(files(),
              ElementsAre("assembly.tile", "assembly.ttir", "scale.tile"));
  EXPECT_THAT(captured.out,
              testing::ContainsRegex("inline_asm.*kernels.py:24"));
  EXPECT_THAT(readFile(path("cases/assembly.tile")),
              HasSubstr("launch grid(1) warps(2)"));

  Output run = tilefuzz({"run", path("cases/scale.tile")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out, HasSubstr("x_ptr[100], outside its 100 elements"));
  EXPECT_THAT(run.out,
              HasSubstr("itself is at fault, not the compiler:\n" + kernels +
                        ":17: x = tl.load(x_ptr + at)  # No mask.\n"));
}

TEST_F(Capture, KeepsALaunchWhoseCompileCrashesOrHangs) {
  for (auto [script, ending] :
       {std::pair("crash", "SIGKILL"), std::pair("hang", "an interrupt")}) {
    Output captured = capture({}, {kernels, script});
    EXPECT_EQ(captured.status, 0);
    EXPECT_THAT(captured.err, HasSubstr(std::string("ended with ") + ending));
    EXPECT_THAT(captured.out, HasSubstr("FAILED: the program ended during"));
  }
  EXPECT_THAT(files(), testing::IsSupersetOf({"scale.tile", "scale.ttir"}));
}

TEST_F(Capture, KeepsTheIrWhenNoTritonCanReadIt) {
  Output captured = capture({"--python", path("none")}, {kernels, "launch"});
  EXPECT_THAT(captured.out, HasSubstr("--python"));
  EXPECT_THAT(files(), ElementsAre("scale.ttir"));
}

TEST_F(Capture, ATimeoutEndsTheCommandAndNothingCapturedIsAnError) {
  Output captured =
      capture({"--timeout", "0.1s"}, {"-c", "import time; time.sleep(600)"});
  EXPECT_EQ(captured.status, 3);
  EXPECT_THAT(captured.err, HasSubstr("ended with a timeout"));
  EXPECT_THAT(captured.err, HasSubstr("no launch was captured before"));
}

TEST_F(Capture, RunSaysThatItsDefaultTargetIsNotTheKernelsCompiler) {
  capture({}, {kernels, "launch"});
  std::string tile = path("cases/scale.tile");
  EXPECT_THAT(tilefuzz({"run", tile}).err, HasSubstr("without --target"));
  EXPECT_THAT(tilefuzz({"run", tile, "--target", "builtin"}).err,
              testing::Not(HasSubstr("without --target")));
}

TEST_F(Capture, AReproThatStillNeedsItsTensorHoldsItItself) {
  capture({}, {kernels, "launch"});
  Output minimized = tilefuzz({"minimize", path("cases/scale.tile"), "--test",
                               "grep -q '^embed'", "-o", path("repro.tile")});
  ASSERT_EQ(minimized.status, 0) << minimized.err;
  fs::remove_all(path("cases"));
  program::Program repro = program::parseFile(path("repro.tile"));
  EXPECT_EQ(tensorFiles(repro).size(), 1);
  EXPECT_THAT(print(repro), HasSubstr(":17 \"x = tl.load(x_ptr + at)"));
}

} // namespace
} // namespace tilefuzz::harness
