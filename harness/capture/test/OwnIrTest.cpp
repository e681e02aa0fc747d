// What is compiled and judged is the user's own IR, with the user's options.

#include "harness/capture/test/UsersProgram.h"
#include "program/Text.h"

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string script = scripts + "own_ir.py";

class OwnIr : public UsersProgram {
protected:
  Output onTriton(Words words) const {
    llvm::append_range(words, Words{"--target", tritonTarget});
    return tilefuzz(words, {"CUDA_VISIBLE_DEVICES="});
  }

  void expectUsersOptions(const std::string &file) const {
    std::string ptx = onTriton({"compile", file}).out;
    EXPECT_THAT(ptx, HasSubstr(".maxnreg 40"));
    EXPECT_THAT(ptx, HasSubstr("mul.rn.f32"));
    EXPECT_THAT(ptx, Not(HasSubstr("ld.global.v4")));
  }
};

TEST_F(OwnIr, KeepsItsSpecialisationAndOptionsUntilTheCaseIsEdited) {
  EXPECT_EQ(capture({"--target", tritonTarget}, {script, "options"}).status, 0);
  std::string file = path("cases/affine.tile"), text = readFile(file);
  expectUsersOptions(file);
  writeFile(file, text.replace(text.find("= 496"), 5, "= 480"));
  EXPECT_THAT(onTriton({"run", file}).out,
              HasSubstr("pass\nwarning: the case has been edited"));
}

TEST_F(OwnIr, TakesItsDescriptorsFromTheHost) {
  Output captured = capture({"--target", tritonTarget},
                            {scripts + "blackwell.py", "from_the_host"});
  EXPECT_EQ(captured.status, 0) << captured.out;
  std::string file = path("cases/add_rows.tile");
  EXPECT_TRUE(originalOf(program::parseFile(file)));
  EXPECT_THAT(onTriton({"compile", file}).out,
              Not(HasSubstr("tensormap.replace")));
  EXPECT_EQ(onTriton({"run", file, "--arch", "sm_80"}).status, 0);
}

TEST_F(OwnIr, AScaledDotIsJudged) {
  auto run = [&](const std::string &launch) {
    std::filesystem::remove_all(path("cases"));
    return capture({"--target", tritonTarget},
                   {scripts + "blackwell.py", launch});
  };
  EXPECT_EQ(run("usual_scale").status, 0);
  // The pinned Triton has this bug.
  EXPECT_THAT(run("least_scale").out, HasSubstr("mismatch"));
}

TEST_F(OwnIr, TritonsCacheGivesEachKernelWithItsOptions) {
  capture({}, {script, "options", "with_gluon"});
  Output checked = onTriton({"check", path("home")});
  EXPECT_EQ(checked.status, 3);
  EXPECT_THAT(
      checked.out,
      ContainsRegex("skip .*in_gluon.ttgir.*1 passed, 0 failed, 1 skipped"));
  EXPECT_EQ(onTriton({"import", path("home"), "-o", path("imported")}).status,
            3);
  expectUsersOptions(path("imported/affine.tile"));

  for (const char *name : {"k.ttir", "k.ttgir"})
    writeFile(path("home/other/") + name,
              "tt.func public @k() {\n tt.since_removed\n}\n");
  writeFile(path("home/other/k.json"),
            R"({"num_warps": 4, "target": {"arch": 80}})");
  checked = onTriton({"check", path("home")});
  EXPECT_THAT(checked.out, HasSubstr("1 passed, 0 failed, 2 skipped"));
  EXPECT_THAT(checked.err, ContainsRegex("sm_80.*sm_90"));
}

TEST_F(OwnIr, SeesTheWholeGridAndItsViewsThoughTheCaseIsCut) {
  Output captured = capture({"--target", tritonTarget, "--programs", "3"},
                            {script, "cut_views"});
  EXPECT_THAT(captured.out,
              HasSubstr("cut to 3 x 1 x 1: the first and the last"));
  EXPECT_EQ(captured.status, 0) << captured.out;
  EXPECT_TRUE(originalOf(program::parseFile(path("cases/affine.tile"))));
}

TEST_F(OwnIr, ARaceThatOnlyItHasIsFoundAndItIsWhatGetsReduced) {
  Output captured = capture({"--target", tritonTarget}, {script, "call"});
  EXPECT_EQ(captured.status, 1);
  EXPECT_THAT(captured.out, HasSubstr("mirror_twice.tile: race"));
  Output reduced = onTriton({"minimize", path("cases/mirror_twice.tile"), "-j",
                             "1", "--time", "10s", "-o", path("small.tile")});
  EXPECT_THAT(reduced.err, HasSubstr("Only the kernel's own IR fails"));
  EXPECT_THAT(readFile(path("small.tile")), HasSubstr("tt.call"));
  EXPECT_THAT(onTriton({"run", path("small.tile")}).out,
              testing::StartsWith("race"));
}

TEST_F(OwnIr, OutsideTheLanguageItRunsForFaultsAndRacesAndNeverPasses) {
  capture({"--kernel", "through_*", "--kernel", "in_gluon"},
          {script, "options", "with_gluon", "outside"});
  EXPECT_THAT(files(), testing::Each(Not(HasSubstr("affine"))));
  std::string out = onTriton({"check", path("cases")}).out;
  EXPECT_THAT(out, HasSubstr("2 inconclusive: results not checked"));
  EXPECT_THAT(out, HasSubstr("through_assembly-2.tile: race"));
  EXPECT_THAT(out,
              ContainsRegex("through_assembly-3.tile: fault\n.*own_ir.py:"));
}

TEST_F(OwnIr, OneRowOfAHugeTensorIsACaseAndAnOffsetThatWrapsIsTheKernelsFault) {
  Output captured = capture({"--target", tritonTarget}, {script, "huge"});
  EXPECT_THAT(
      captured.out,
      HasSubstr("itself is at fault, not the compiler: 'load' reads table[-"));
  EXPECT_THAT(captured.out, HasSubstr("1 passed, 1 failed, 0 skipped"));
  EXPECT_LE(
      program::parseFile(path("cases/pick_row-2.tile")).parameters[0].elements,
      8192);
}

TEST_F(OwnIr, AFailureInTheFrontEndComesWithAScriptThatShowsIt) {
  Output captured = capture({"--target", tritonTarget}, {script, "top"});
  EXPECT_EQ(captured.status, 1);
  EXPECT_THAT(captured.out, HasSubstr("1 passed, 0 failed, 0 skipped"));
  Output alone = watch({"emulate"}, {path("cases/keep_greatest-2.repro.py")});
  EXPECT_THAT(alone.err, HasSubstr("'dtype' object has no attribute 'numel'"));
}

TEST_F(OwnIr, InductorsKernelsRunAndAreCapturedForwardAndBackward) {
  Output captured =
      capture({"--target", tritonTarget}, {scripts + "compiled_model.py"});
  EXPECT_EQ(captured.status, 0) << captured.out << captured.err;
  EXPECT_THAT(files(), testing::Contains(HasSubstr("native_layer_norm")));
  EXPECT_THAT(files(), testing::Contains(HasSubstr("backward")));
}

TEST_F(OwnIr, AnImportedCaseFailsAsItsIrDoes) {
  writeFile(path("widen.ttir"),
            R"(tt.func public @widen(%x: !tt.ptr<f8E4M3FN>, %y: !tt.ptr<bf16>) {
    %i = tt.make_range {end = 512 : i32, start = 0 : i32} : tensor<512xi32>
    %xs = tt.splat %x : !tt.ptr<f8E4M3FN> -> tensor<512x!tt.ptr<f8E4M3FN>>
    %ys = tt.splat %y : !tt.ptr<bf16> -> tensor<512x!tt.ptr<bf16>>
    %from = tt.addptr %xs, %i : tensor<512x!tt.ptr<f8E4M3FN>>, tensor<512xi32>
    %to = tt.addptr %ys, %i : tensor<512x!tt.ptr<bf16>>, tensor<512xi32>
    %narrow = tt.load %from : tensor<512x!tt.ptr<f8E4M3FN>>
    %wide = tt.fp_to_fp %narrow, rounding = rtne : tensor<512xf8E4M3FN> -> tensor<512xbf16>
    tt.store %to, %wide : tensor<512x!tt.ptr<bf16>>
    tt.return
  })");
  ASSERT_EQ(
      onTriton({"import", path("widen.ttir"), "-o", path("widen.tile")}).status,
      0);
  Output ir = onTriton({"run", path("widen.ttir")});
  EXPECT_EQ(ir.status, 1);
  EXPECT_EQ(onTriton({"run", path("widen.tile")}).out, ir.out);

  std::string text = readFile(path("widen.tile"));
  writeFile(path("widen.tile"),
            text.replace(text.find("tt.fp_to_fp"), 11, "tt.since_removed"));
  EXPECT_THAT(onTriton({"run", path("widen.tile")}).out,
              testing::StartsWith("unsupported"));
}

TEST_F(OwnIr, AnUpgradeListsTheOneConfigurationThatNewlyFails) {
  writeFile(path("newer"),
            "#!/bin/sh\nNEWER=1 TRITON_HOME=$TRITON_HOME/new exec '" + python +
                "' \"$@\"\n");
  fs::permissions(path("newer"), fs::perms::owner_all);
  auto upgrade = [&](const std::string &from, const std::string &to) {
    return watch({"upgrade", "--old", from, "--new", to, "--out", path("cases"),
                  "-j", "1"},
                 {script, "tuned"});
  };
  Output worse = upgrade(python, path("newer"));
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out,
              ContainsRegex("^newly fails: affine at [^\n]*BLOCK=64[^\n]*\n  "
                            "AssertionError: a new bug"));
  EXPECT_THAT(worse.out, HasSubstr("2 passed, 1 failed"));
  Output better = upgrade(path("newer"), python);
  EXPECT_EQ(better.status, 0) << better.out;
  EXPECT_THAT(better.out, testing::StartsWith("fixed: affine"));
}

} // namespace
} // namespace tilefuzz::harness
