// Exhibits for real failures of a real Triton, and for planted ones.

#include "harness/run/Device.h"
#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/TritonTarget.h"
#include "harness/targets/triton/test/PatchedPython.h"
#include "program/HostDescriptors.h"
#include "program/Text.h"

#include <gmock/gmock.h>
#include <llvm/Support/Program.h>

namespace tilefuzz::harness::triton {
namespace {

using program::Program;
using program::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::StartsWith;

std::unique_ptr<Target> open(Route route,
                             const std::string &python = TILEFUZZ_TEST_PYTHON) {
  return kind(route).open({"triton"}, python);
}

Program bug(const std::string &name) {
  return program::parseFile("harness/targets/triton/test/bugs/" + name);
}

Charge chargeOf(Target &target, const Program &program,
                const CompileOptions &options = {}) {
  Failure failure = target.compile(program, options).failure.value();
  return {program, failure, failure.place, options};
}

int64_t lineCount(const std::string &text) {
  return std::ranges::count(text, '\n');
}

TEST(Document, AScriptPassesTheDescriptorsThatTheHostMakes) {
  Program printed = program::parse(R"(tile 2
    buffer out : f32[272]
    scalar n : i32 = 15
    ones = const 1 : f8e5m2[16, 32]
    great = const 1e37 : bf16[32, 16]
    least = const 0 : u8[16, 1]
    zeros = const 0 : f32[16, 16]
    product = dot_scaled ones, great, zeros scale_a(least)
    skipped = const 16 : i32
    start = addptr out, skipped
    to = descriptor start shape(n, 16) strides(16, 1) host : desc<f32>[16, 16]
    store_desc to, product offsets(0, 0))");
  Program captured = printed;
  program::Source original{"ttir", printIr(printed, 90)};
  original.arguments = {{program::Argument::Kind::Buffer, 0},
                        {program::Argument::Kind::Scalar, 1}};
  llvm::append_range(original.arguments,
                     hostDescriptors(printed).at(0).arguments);
  setOriginal(captured, original);

  for (auto [route, kernel] : {std::pair(Route::Python, &printed),
                               {Route::Ir, &printed},
                               {Route::Python, &captured}}) {
    auto target = open(route);
    Execution execution = Device(Device::Kind::Emulator)
                              .run(target->compile(*kernel, {}).artifact,
                                   {materialize(*kernel, 0)});
    Exhibits exhibits = target->document(
        {.program = *kernel,
         .failure = {Verdict::Mismatch, {"run"}, "out is wrong"},
         .contract = target->info().contract,
         .outputs = execution.outputs});
    ScratchDirectory scratch;
    std::string script = scratch.path() / "repro.py",
                log = scratch.path() / "log";
    writeFile(script, exhibits.files[exhibits.script]);
    std::string home = "TRITON_HOME=" + scratch.path().string(),
                tilefuzz = binaryDirectory() / "tilefuzz";
    llvm::sys::ExecuteAndWait(
        "/usr/bin/env",
        {"env", home, tilefuzz, "emulate", "--", TILEFUZZ_TEST_TORCH_PYTHON,
         script},
        std::nullopt,
        {llvm::StringRef(), llvm::StringRef(log), llvm::StringRef(log)});
    EXPECT_THAT(readFile(log), HasSubstr("240 wrong, of ")) << readFile(script);
  }
}

TEST(Document, AnAssertionGetsItsFramesAShortConfirmedScriptAndItsPassInput) {
  auto target = open(Route::Python);
  Program dot = bug("widened-f64-dot.tile");
  Charge charge = chargeOf(*target, dot);
  EXPECT_EQ(charge.failure.verdict, Verdict::Assert);
  ASSERT_EQ(charge.failure.frames.size(), 3);
  EXPECT_THAT(charge.failure.frames[1], HasSubstr("convertMMA"));

  Exhibits exhibits = target->document(charge);
  EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
  EXPECT_THAT(exhibits.files, ElementsAre(Key("after.ttgir"), Key("after.ttir"),
                                          Key("before.mlir"), Key("kernel.py"),
                                          Key("repro.py")));
  const std::string &script = exhibits.files[exhibits.script];
  EXPECT_LE(lineCount(script), 30);
  EXPECT_THAT(script, HasSubstr("largeK"));
  EXPECT_THAT(script, Not(HasSubstr("torch")));
  EXPECT_THAT(exhibits.files["before.mlir"], HasSubstr("tt.dot"));
  EXPECT_THAT(exhibits.passCommand,
              StartsWith("triton-opt before.mlir --pass-pipeline='builtin."
                         "module(convert-triton-gpu-to-llvm{"));
  EXPECT_THAT(exhibits.passCommand, HasSubstr("compute-capability=90"));

  charge.failure.message = "Assertion `another' failed.";
  exhibits = target->document(charge);
  EXPECT_FALSE(exhibits.isConfirmed);
  EXPECT_THAT(exhibits.confirmation, HasSubstr("in another way"));
}

TEST(Document, AFatalErrorOnTheIrRouteIsConfirmedFromEmbeddedIr) {
  auto target = open(Route::Ir);
  Program cast = program::parseFile("corpus/field/fp8-widen-scale.tile");
  Exhibits exhibits = target->document(chargeOf(*target, cast));
  EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
  EXPECT_THAT(exhibits.files["repro.py"],
              HasSubstr(exhibits.files.at("kernel.ttir")));
  EXPECT_THAT(exhibits.files["before.mlir"], Not(HasSubstr("tilefuzz-")));
}

TEST(Document, AWrongResultGetsEveryStageAndTheInputOfTheBlamedPass) {
  auto target = open(Route::Python);
  Program loops = bug("empty-loop.tile");
  Execution execution =
      Device(Device::Kind::Emulator)
          .run(target->compile(loops, {.assemble = false}).artifact,
               {materialize(loops, 0)});
  Exhibits exhibits =
      target->document({.program = loops,
                        .failure = {Verdict::Mismatch, {"run"}, "out is wrong"},
                        .guilty = {"ttgir", "fuse_nested_loops"},
                        .contract = target->info().contract,
                        .outputs = execution.outputs});
  EXPECT_FALSE(exhibits.isConfirmed);
  EXPECT_THAT(exhibits.files["after.ll"], HasSubstr("define"));
  EXPECT_EQ(llvm::StringRef(exhibits.files["before.mlir"]).count("scf.for"), 2);
  EXPECT_THAT(exhibits.passCommand, HasSubstr("tritongpu-fuse-nested-loops"));
  EXPECT_LE(lineCount(exhibits.files["repro.py"]), 40);
}

TEST(Document, AHangIsConfirmedAndTheInputOfItsPassSurvives) {
  ScratchDirectory scratch;
  auto target = open(Route::Python, patchedPython(scratch, R"(
from triton._C.libtriton import llvm
optimize = llvm.optimize_module
def spin(module, *args):
    while "i32 31337" in str(module): pass
    optimize(module, *args)
llvm.optimize_module = spin)"));
  Program marked = program::parse(
      "tile 1\nbuffer out : i32[1]\nz = const 31337 : i32\nstore out, z\n");
  Charge charge = chargeOf(*target, marked, {.timeout = 1});
  EXPECT_EQ(charge.failure.place.str(), "llir/optimize_module");
  Exhibits exhibits = target->document(charge);
  EXPECT_TRUE(exhibits.isConfirmed) << exhibits.confirmation;
  EXPECT_THAT(exhibits.files["before.ll"], HasSubstr("i32 31337"));
}

TEST(Document, AnExceptionOrADeathInTheFrontEndHasFramesAndIsConfirmed) {
  ScratchDirectory scratch;
  auto target = open(Route::Python, patchedPython(scratch, R"(
import ctypes
def program_id(axis, _semantic=None):
    return ctypes.string_at(8) if axis == 2 else _semantic.program_id(7)
tl.program_id = tl.core.builtin(program_id))"));
  auto reading = [](int axis) {
    return program::parse(fmt::format(
        "tile 1\nbuffer out : i32[1]\nz = program_id axis({})\nstore out, z\n",
        axis));
  };
  Program raises = reading(1), dies = reading(2);
  Charge error = chargeOf(*target, raises), crash = chargeOf(*target, dies);
  EXPECT_EQ(error.failure.frames.at(0), "semantic.py:program_id");
  EXPECT_TRUE(target->document(error).isConfirmed);
  EXPECT_EQ(crash.failure.message, "SIGSEGV");
  EXPECT_EQ(crash.failure.frames.size(), 3);
  EXPECT_TRUE(target->document(crash).isConfirmed);
}

} // namespace
} // namespace tilefuzz::harness::triton
