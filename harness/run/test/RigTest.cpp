// The verdicts that take the rig more than one compile or one launch.

#include "harness/run/Replay.h"
#include "harness/triage/Reduction.h"
#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using namespace program;
using testing::HasSubstr;

/// The in-tree compiler, with each outcome changed by the test.
class EditedTarget : public Target {
public:
  using Edit = std::function<void(const Program &, const CompileOptions &,
                                  Compilation &)>;

  EditedTarget(Edit edit, bool compiles)
      : edit(std::move(edit)), compiles(compiles) {}

  TargetInfo described = real()->info();

  const TargetInfo &info() const override { return described; }
  void refresh() override {}
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<EditedTarget>(*this);
  }

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    Compilation compilation;
    if (compiles)
      compilation = real()->compile(program, {.assemble = false});
    edit(program, options, compilation);
    return compilation;
  }

private:
  Edit edit;
  bool compiles;

  static std::unique_ptr<Target> real() { return openTarget({}); }
};

/// Overruns at once: in `hang` on a `max` of at least `least` elements, and
/// otherwise in `bulk` on a large program, if `isSlow`.
Rig overrunningRig(int64_t least, bool isSlow) {
  auto edit = [=](const Program &program, auto &, Compilation &compilation) {
    if (isSlow && isLarge(program)) {
      compilation.failure = {Verdict::Timeout, {"bulk"}};
      return;
    }
    walk(program.body, [&](const Op &op) {
      if (op.kind == OpKind::Max &&
          program.typeOf(op.result()).elements() >= least)
        compilation.failure = {Verdict::Timeout, {"hang"}};
    });
  };
  return rigOf(std::make_unique<EditedTarget>(edit, /*compiles=*/false));
}

/// Lines that store `op` of a tile of `extent` elements.
std::string storeOf(std::string_view op, int extent, std::string_view tag) {
  return fmt::format(R"(lanes{2} = range : i32[{1}]
twice{2} = add lanes{2}, lanes{2}
result{2} = {0} lanes{2}, twice{2}
base{2} = splat out{2} : ptr<i32>[{1}]
at{2} = addptr base{2}, lanes{2}
store at{2}, result{2}
)",
                     op, extent, tag);
}

constexpr int large = 8192;

Program twoStores(const std::string &first, const std::string &second) {
  return parse(fmt::format("tile 1\nlaunch grid(1) warps(1) stages(1)\n"
                           "buffer out1 : i32[{0}]\nbuffer out2 : i32[{0}]\n"
                           "{1}{2}",
                           4 * large, first, second));
}

const How compileOnly = {.where = How::Where::Nowhere};

TEST(Size, OfAProgramCountsRegistersAndNotElements) {
  auto tileOf = [](std::string_view dtype) {
    return program::parse(
        fmt::format("tile 1\nlaunch grid(1) warps(1) stages(1)\n"
                    "x = const 1 : {}[4096]\n",
                    dtype));
  };
  EXPECT_FALSE(isLarge(tileOf("f32")));
  EXPECT_TRUE(isLarge(tileOf("f64")));
}

TEST(Overruns, AHangBesideALargeTileIsATimeout) {
  Program program =
      twoStores(storeOf("max", 64, "1"), storeOf("sub", large, "2"));
  ASSERT_TRUE(isLarge(program));
  for (bool isSlow : {false, true}) {
    Trial trial = overrunningRig(64, isSlow).run(program, compileOnly);
    EXPECT_EQ(trial.verdict, Verdict::Timeout);
    EXPECT_EQ(trial.place.stage, "hang");
  }
}

TEST(Overruns, AHangThatTakesSeveralStepsToShrinkIsATimeout) {
  Program program =
      twoStores(storeOf("max", 4 * large, "1"), storeOf("sub", large, "2"));
  EXPECT_EQ(overrunningRig(1024, false).run(program, compileOnly).verdict,
            Verdict::Timeout);
}

TEST(Overruns, AProgramThatOverrunsOnlyWhileItIsLargeIsSlow) {
  Program program =
      twoStores(storeOf("min", 64, "1"), storeOf("sub", large, "2"));
  EXPECT_EQ(overrunningRig(64, true).run(program, compileOnly).verdict,
            Verdict::Slow);
}

TEST(Overruns, ReductionKeepsTheHangAndNotTheLargeTile) {
  Rig rig = overrunningRig(64, true);
  Program program =
      twoStores(storeOf("sub", large, "1"), storeOf("max", 64, "2"));
  FailingCase failing{program, rig.run(program, compileOnly)};
  Reduction reduction = reduce(rig, Symptom::of(failing.trial), failing, {});
  EXPECT_TRUE(reduction.finished);
  EXPECT_FALSE(isLarge(reduction.smallest.program));
  EXPECT_TRUE(features(reduction.smallest.program).contains("max"));
}

/// Puts `statement` before the kernel's `ret`, and never makes a cubin.
Rig rigEmitting(const std::string &statement) {
  auto edit = [=](auto &, auto &, Compilation &compilation) {
    std::string &ptx = compilation.artifact.ptx;
    ptx.insert(ptx.rfind("ret;"), statement + "\n");
  };
  return rigOf(std::make_unique<EditedTarget>(edit, /*compiles=*/true));
}

const Program sum = kernelOf("z = add x, y");

TEST(PtxThatIsNotEmulated, IsTheCompilersFailureIfPtxasRefusesIt) {
  Rig rig = rigEmitting("frobnicate.b32 %r1;");
  Trial trial = rig.run(sum, {.assemble = false});
  EXPECT_EQ(trial.verdict, Verdict::CompileError);
  EXPECT_EQ(trial.place.stage, "ptxas");
  EXPECT_TRUE(Symptom::of(trial).findIn(rig, sum));

  Device emulator(Device::Kind::Emulator);
  SavedArtifact saved = SavedArtifact::from(rig, sum, trial.artifact.value());
  EXPECT_EQ(replay(saved, emulator, true).trial.verdict, Verdict::CompileError);
}

TEST(PtxThatIsNotEmulated, IsInconclusiveIfPtxasTakesIt) {
  Trial trial = rigEmitting("pmevent 1;").run(sum, {.assemble = false});
  EXPECT_EQ(trial.verdict, Verdict::Inconclusive);
  EXPECT_THAT(trial.message, HasSubstr("pmevent"));
}

TEST(PtxThatIsNotEmulated, GoesToTheTargetsOwnPtxasFirst) {
  auto edit = [](auto &, const CompileOptions &options, Compilation &made) {
    made.artifact.ptx.insert(made.artifact.ptx.rfind("ret;"), "pmevent 1;\n");
    if (options.assemble)
      made.failure = {Verdict::Crash, {"ptxas"}, "its own"};
  };
  Rig rig = rigOf(std::make_unique<EditedTarget>(edit, /*compiles=*/true));
  EXPECT_EQ(rig.run(sum, {.assemble = false}).message, "its own");
}

TEST(PtxThatIsNotEmulated, IsNotBlamedForBeingNewerThanPtxas) {
  auto edit = [](auto &, auto &, Compilation &made) {
    std::string &ptx = made.artifact.ptx;
    ptx.insert(ptx.rfind("ret;"), "frobnicate;\n");
    ptx.insert(ptx.find(".version ") + std::strlen(".version "), "9");
  };
  Rig rig = rigOf(std::make_unique<EditedTarget>(edit, /*compiles=*/true));
  Trial trial = rig.run(sum, {.assemble = false});
  EXPECT_EQ(trial.verdict, Verdict::Inconclusive);
  EXPECT_THAT(trial.message, HasSubstr("no ptxas here can judge"));
}

TEST(Setups, OnlyAnEmulatorThatWasComparedWithSuchAGpuGoesWithoutACaveat) {
  for (auto [arch, device, isUnverified] : {std::tuple{120, "emulator", true},
                                            {90, "emulator", false},
                                            {120, "none", false}}) {
    Rig rig({.target = {.arch = arch}, .device = device}, allTargets());
    EXPECT_EQ(rig.setup().isUnverified, isUnverified);
    EXPECT_THAT(rig.notices(),
                testing::Contains(HasSubstr("Not confirmed on hardware"))
                    .Times(isUnverified ? 1 : 0));
  }
}

TEST(Contracts, AnUnmeasuredGpuLoosensOnlyTheTensorCores) {
  MockGpu mock;
  Device gpu(Device::Kind::Gpu);
  oracle::Contract stated = openTarget({.arch = 80})->info().contract;
  oracle::Contract used = contractOn(&gpu, 80, stated);
  EXPECT_LT(used.dots.at("f16").alignedBits, stated.dots.at("f16").alignedBits);
  EXPECT_EQ(used.casts, stated.casts);
  EXPECT_EQ(used.functions, stated.functions);
  EXPECT_FALSE(used.saturatesDots);
  EXPECT_EQ(contractOn(&gpu, 90, stated), stated);
}

TEST(Contracts, AProgramThatNeedsMaxToDropANaNIsNotCalledInvalid) {
  auto target = std::make_unique<EditedTarget>([](auto &...) {}, false);
  target->described.contract.propagatesNaN = true;
  Rig rig = rigOf(std::move(target));
  auto verdict = [&](std::string_view op) {
    return rig
        .run(kernelOf(fmt::format("n = const nan : f32[8]\nm = {} x, n\n"
                                  "i = cast m : i32[8]\nz = cast i : f32[8]",
                                  op)),
             compileOnly)
        .verdict;
  };
  EXPECT_EQ(verdict("max"), Verdict::Unsupported);
  EXPECT_EQ(verdict("add"), Verdict::Invalid);
}

} // namespace
} // namespace tilefuzz::harness
