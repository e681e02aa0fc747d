// The target with a real JAX. Its path for a GPU runs here on the mock driver,
// with Pallas's interpreter in place of XLA's Triton.

#include "harness/cli/test/CommandLine.h"
#include "harness/run/Trial.h"
#include "harness/targets/Registry.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness::pallas {
namespace {

using program::Verdict;
using testing::HasSubstr;
using testing::Not;

const std::string jax = "pallas:" TILEFUZZ_TEST_JAX_PYTHON;
const std::string bytesCase = "harness/targets/pallas/test/cases/bytes.tile";

constexpr std::string_view interpreter = R"(
os.environ["JAX_PLATFORMS"] = "cpu"
import functools, jax, types
from jax.experimental import pallas as pl
pl.pallas_call = functools.partial(pl.pallas_call, interpret=True)
jax.devices = lambda _: [types.SimpleNamespace(compute_capability="9.0")]
)";

class Pallas : public CommandLine {
protected:
  /// A `--target` whose Python runs `patch` before the adapter or a script.
  std::string patched(std::string_view patch) const {
    std::filesystem::path python = scratch.path() / "python";
    writeFile(python, fmt::format(R"(#!/bin/sh
exec '{0}' -c '
import os, runpy, sys
{1}
sys.argv.pop(0)
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")' "$@"
)",
                                  TILEFUZZ_TEST_JAX_PYTHON, patch));
    std::filesystem::permissions(python, std::filesystem::perms::owner_all);
    return "pallas:" + python.string();
  }

  static std::string mockGpu() {
    return "LD_LIBRARY_PATH=" + (binaryDirectory() / "../test/mock").string();
  }
};

TEST_F(Pallas, AnAddressAmongXlasFlagsIsNotRecorded) {
  Output run = tilefuzz({"run", bytesCase, "--target", jax, "--json"},
                        {"XLA_FLAGS=--xla_cpu_enable_fast_math=false "
                         "--xla_gpu_cuda_data_dir=ftp://me:hunter2@nowhere"});
  EXPECT_THAT(run.out, HasSubstr("--xla_cpu_enable_fast_math=false"));
  EXPECT_THAT(run.out, Not(HasSubstr("hunter2")));
}

TEST_F(Pallas, ItsFieldCasesPassOnTheEmulatorAndItsKnownBugsShow) {
  Output output =
      tilefuzz({"check", "corpus/field/bf16-accumulator-hang.tile", smallCase,
                "harness/targets/pallas/test",
                "corpus/upstream/pallas-integer-atomic-add.tile",
                "corpus/upstream/pallas-unstack-to-scalars.tile",
                "corpus/upstream/pallas-large-u64.tile",
                "corpus/upstream/pallas-abs-of-least-integer.tile",
                "corpus/upstream/pallas-shallow-dot.tile", "--target", jax,
                "--device", "emulator", "-j", "1"});
  EXPECT_EQ(output.out, "The bug shows in 4 cases, as an 'expect' line says.\n"
                        "9 passed, 0 failed, 0 skipped\n");
}

TEST_F(Pallas, ACrashOfXlaGetsAScriptThatNeedsNoGpu) {
  std::unique_ptr<Target> target = openTarget({.spec = jax});
  program::Program program =
      program::parseFile("corpus/upstream/pallas-flip-of-constant.tile");
  Failure failure = target->compile(program, {}).failure.value();
  EXPECT_EQ(failure.verdict, Verdict::Crash);
  EXPECT_EQ(failure.place.str(), "xla");
  Exhibits exhibits =
      target->document({.program = program, .failure = failure});
  EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
}

TEST_F(Pallas, WithoutTheCudaPluginItOnlyLowersAndSaysSo) {
  Output output =
      tilefuzz({"run", smallCase, "--target",
                patched(R"(sys.modules["jax_plugins.xla_cuda13"] = None)"),
                "--arch", "sm_89", "--json"});
  EXPECT_EQ(output.json().getString("verdict"), "pass");
  EXPECT_EQ(output.json().getString("device"), "none");
  EXPECT_THAT(output.err, HasSubstr("checks only that JAX lowers each kernel"));
}

/// The interpreter computes `jnp.maximum` as JAX documents it.
TEST_F(Pallas, MaximumMustReturnANaNAsJaxDocuments) {
  std::string file = "corpus/upstream/pallas-maximum-ignores-nan.tile";
  Output lowered = tilefuzz(
      {"run", file, "--target", jax, "--device", "emulator", "--json"});
  EXPECT_EQ(lowered.json().getString("verdict"), "mismatch");
  Output interpreted = tilefuzz(
      {"run", file, "--target", patched(interpreter), "--json"}, {mockGpu()});
  EXPECT_EQ(interpreted.json().getString("verdict"), "pass") << interpreted.out;
}

TEST_F(Pallas, DoctorSaysThatAJaxLacksTheBackEnd) {
  Output output = tilefuzz(
      {"doctor", "--device", "none", "--target",
       patched(R"(sys.modules["jax.experimental.pallas.triton"] = None)")});
  EXPECT_EQ(output.status, 3);
  EXPECT_THAT(output.out,
              HasSubstr("JAX 0.12.1 has no Triton back end for Pallas"));
  EXPECT_THAT(output.out, HasSubstr("pip install 'jax[cuda13]==0.12.1'"));
}

TEST_F(Pallas, AJaxThatCannotUseTheGpuIsAnError) {
  Output output = tilefuzz({"run", smallCase, "--target", jax}, {mockGpu()});
  EXPECT_EQ(output.status, 3);
  EXPECT_THAT(output.err, HasSubstr("install its CUDA plugin"));
}

TEST_F(Pallas, RunningItselfKeepsEveryByteThatIsNotWritten) {
  Output output =
      tilefuzz({"run", bytesCase, "--target", patched(interpreter), "--json"},
               {mockGpu()});
  EXPECT_EQ(output.json().getString("verdict"), "pass") << output.out;
  EXPECT_EQ(output.json().getString("device"), "gpu");
}

TEST_F(Pallas, TheScriptOfAWrongResultShowsItUntilTheBugIsFixed) {
  std::string bug =
      std::string(interpreter) + "jax.numpy.maximum = jax.numpy.minimum";
  std::unique_ptr<Target> target =
      openTarget({.spec = patched(bug), .onGpu = true});
  program::Program program = program::parseFile(bytesCase);
  Trial trial;
  Judge judge(program, {}, trial);
  ASSERT_FALSE(target->load(program, {}).failure);
  judge.run(*target);
  ASSERT_EQ(trial.verdict, Verdict::Mismatch);

  Charge charge{.program = program,
                .failure = trial.failure(),
                .outputs = trial.execution.outputs,
                .mayLaunch = true};
  Exhibits exhibits = target->document(charge);
  EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
  EXPECT_THAT(exhibits.files["repro.py"], Not(HasSubstr("tilefuzz")));
  patched(interpreter);
  EXPECT_THAT(target->document(charge).confirmation,
              HasSubstr("its result was right"));
}

TEST_F(Pallas, AFailureOfTheLoweringNamesItsPrimitiveAndItsScriptNeedsNoGpu) {
  std::unique_ptr<Target> target = openTarget({.spec = patched(R"(
import jax
from jax._src.pallas.triton import lowering
lowering.triton_lowering_rules[jax.lax.max_p] = lambda *_: 1 / 0)")});
  program::Program program = program::parseFile(bytesCase);
  Failure failure = target->compile(program, {}).failure.value();
  EXPECT_EQ(failure.verdict, Verdict::CompileError);
  EXPECT_EQ(failure.place.str(), "frontend/max");
  EXPECT_EQ(failure.message, "ZeroDivisionError: division by zero");
  Exhibits exhibits =
      target->document({.program = program, .failure = failure});
  EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
}

TEST_F(Pallas, CaptureSavesACallUnderJitAndVmapWithItsValues) {
  Output captured = tilefuzz(
      {"capture", "--out", path("cases"), "--python", TILEFUZZ_TEST_PYTHON,
       "--device", "emulator", "--", TILEFUZZ_TEST_JAX_PYTHON,
       "harness/capture/test/examples/pallas_softmax.py"});
  ASSERT_EQ(captured.status, 0) << captured.err;
  program::Program saved =
      program::parseFile(path("cases/softmax_kernel.tile"));
  EXPECT_EQ(saved.launch.grid[0], 8U);
  EXPECT_EQ(saved.launch.warps, 2);
  // The script passes twice 0, 1/64, 2/64 and so on.
  program::Bits last =
      readElement(materialize(saved, 0)[0], program::DType::F32, 799);
  EXPECT_EQ(decodeFloat(program::DType::F32, last), 799.0 / 32);
  EXPECT_EQ(tilefuzz({"run", path("cases/softmax_kernel.tile"), "--device",
                      "emulator"})
                .out,
            "pass\n");
}

} // namespace
} // namespace tilefuzz::harness::pallas
