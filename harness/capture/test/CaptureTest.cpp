// `tilefuzz capture` on real scripts, with Triton and a mock of PyTorch.

#include "harness/cli/test/CommandLine.h"
#include "program/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string python = TILEFUZZ_TEST_PYTHON;
const std::string triton = "triton:" + python;
const std::string kernels = "harness/capture/test/scripts/kernels.py";
const std::string examples = "harness/capture/test/examples/";

class Capture : public CommandLine {
protected:
  Output capture(const Words &options, const Words &command) const {
    Words words = {"capture", "--out", path("cases"), "--device", "emulator"};
    llvm::append_range(words, options);
    llvm::append_range(words, Words{"--", python});
    llvm::append_range(words, command);
    return tilefuzz(words,
                    {"PYTHONPATH=harness/capture/test/mock:" + path("site"),
                     "TRITON_HOME=" + path("home"),
                     "CUDA_VISIBLE_DEVICES=", "PYTHONDONTWRITEBYTECODE=1"});
  }

  Words files() const {
    Words names;
    for (const fs::path &file : listDirectory(path("cases")))
      if (file.has_extension())
        names.push_back(file.filename());
    return names;
  }

  void expectAllPass(const std::string &target, int64_t count) const {
    Output checked = tilefuzz({"check", path("cases"), "--target", target,
                               "--device", "emulator", "--json", "-j", "1"});
    EXPECT_EQ(checked.json().getInteger("passed"), count) << checked.out;
  }
};

struct Example {
  std::string name;
  int launches;
  Words sizes;
};

class Examples : public Capture, public testing::WithParamInterface<Example> {};

TEST_P(Examples, AreCapturedAndPassOnBothCompilers) {
  Words command = {examples + GetParam().name + ".py"};
  llvm::append_range(command, GetParam().sizes);
  Output captured = capture({}, command);
  ASSERT_EQ(captured.status, 0) << captured.err;
  EXPECT_THAT(captured.err, HasSubstr("there is no GPU"));
  EXPECT_EQ(files().size(), GetParam().launches) << captured.out;
  expectAllPass("builtin", GetParam().launches);
  expectAllPass(triton, GetParam().launches);
}

INSTANTIATE_TEST_SUITE_P(
    Capture, Examples,
    testing::Values(Example{"vector_add", 3}, Example{"softmax", 1},
                    Example{"layer_norm", 1}, Example{"matmul", 3},
                    Example{"attention", 4, {"1", "1", "144"}}),
    [](const auto &row) { return row.param.name; });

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
  EXPECT_THAT(captured.err, testing::StartsWith("my own\n"));
  EXPECT_EQ(captured.json().getString("ending"), "exit status 0");
  EXPECT_EQ(captured.json().getObject("check")->getInteger("passed"), 1);
}

TEST_F(Capture, NamesTheUsersLineForAFaultAndForAnOpOutsideTheLanguage) {
  Output captured = capture({}, {kernels, "faulty"});
  ASSERT_THAT(files(), ElementsAre("assembly.ttir", "scale.tile"));
  EXPECT_THAT(captured.out,
              testing::ContainsRegex("inline_asm.*kernels.py:24"));
  EXPECT_THAT(readFile(path("cases/assembly.ttir")),
              testing::StartsWith("// launch grid(1, 1, 1) warps(2)"));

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
  EXPECT_THAT(captured.err, HasSubstr("no launch was captured"));
}

TEST_F(Capture, ABuriedBugBecomesASmallReproThatStandsAlone) {
  ASSERT_EQ(capture({}, {examples + "buried_bug.py"}).status, 0);
  Output minimized =
      tilefuzz({"minimize", path("cases/correct.tile"), "--target", triton,
                "--json", "-j", "1", "-o", path("repro.tile")});
  EXPECT_LE(minimized.json().getInteger("ops").value_or(99), 6);
  EXPECT_THAT(minimized.err, HasSubstr("largeK"));
  fs::remove_all(path("cases"));
  EXPECT_THAT(print(program::parseFile(path("repro.tile"))),
              HasSubstr("update += tl.dot(gain, readings.to(tl.float64))"));
}

} // namespace
} // namespace tilefuzz::harness
