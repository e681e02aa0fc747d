// `import`, `run` and `minimize` on files of Triton IR, with a real Triton.

#include "harness/cli/test/CommandLine.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string dumps = "harness/ttir/test/dumps/";

class RawIr : public CommandLine {
protected:
  Output withTriton(std::vector<std::string> words) const {
    words.emplace_back("--target=triton:" TILEFUZZ_TEST_PYTHON);
    return tilefuzz(words);
  }
};

TEST_F(RawIr, AnImportedDumpIsACaseThatPasses) {
  Output imported =
      withTriton({"import", dumps + "pasted-matmul.ttir", "--scalar", "K=40",
                  "--warps", "2", "-o", path("case.tile")});
  ASSERT_EQ(imported.status, 0) << imported.err;
  EXPECT_THAT(imported.err, HasSubstr("guessed --scalar M="));
  EXPECT_THAT(readFile(path("case.tile")), HasSubstr("warps(2) stages(3)"));
  EXPECT_EQ(tilefuzz({"run", path("case.tile"), "--device", "emulator"}).out,
            "pass\n");
}

TEST_F(RawIr, ACaseThatIsUndefinedIsWrittenAndItsLineIsNamed) {
  Output imported = withTriton({"import", dumps + "pasted-matmul.ttir",
                                "--scalar", "stride_cm=0,M=8,N=8"});
  EXPECT_EQ(imported.status, 2);
  EXPECT_THAT(imported.out, HasSubstr("scalar stride_cm : i32 = 0"));
  EXPECT_THAT(imported.err, testing::ContainsRegex(
                                "pasted-matmul.ttir:[0-9]+: 'store' writes"));
}

TEST_F(RawIr, BadFlagsAreNamed) {
  const std::string file = dumps + "softmax.ttir";
  EXPECT_THAT(withTriton({"import", file, "--scalar", "m=1"}).err,
              HasSubstr("no scalar named 'm'; it has n"));
  EXPECT_THAT(tilefuzz({"import", file, "--target", "builtin"}).err,
              HasSubstr("only Triton reads Triton IR"));
  EXPECT_THAT(tilefuzz({"run", file, "--explain"}).err,
              HasSubstr("is only compiled"));
  EXPECT_THAT(tilefuzz({"run", smallCase, "--warps", "2"}).err,
              HasSubstr("are for .ttir and .ttgir files"));
}

TEST_F(RawIr, AMisspeltPassIsAnErrorForIrAndForACase) {
  for (const std::string &file : {dumps + "softmax.ttir", smallCase}) {
    Output run = withTriton({"run", file, "--skip", "colaesce"});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, testing::ContainsRegex("'colaesce'.* coalesce,"));
    EXPECT_EQ(withTriton({"run", file, "--skip", "coalesce"}).status, 0);
  }
}

TEST_F(RawIr, ACrashIsReducedThoughTheKernelHasInlineAssembly) {
  const std::string file = dumps + "assembly-and-f64-dot.ttir";
  Output refused = withTriton({"import", file});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("'tt.elementwise_inline_asm' is outside"));

  llvm::json::Object reduced =
      withTriton({"minimize", file, "--json", "-j1", "-o", path("small.ttir")})
          .json();
  EXPECT_THAT(reduced.getString("message")->str(), HasSubstr("largeK"));
  EXPECT_GT(reduced.getInteger("original_ops"), 30);
  EXPECT_LE(reduced.getInteger("ops"), 5);
  std::string text = readFile(path("small.ttir"));
  EXPECT_THAT(text, StartsWith("// tilefuzz: launch"));
  EXPECT_THAT(text, HasSubstr("= tt.dot %"));
  EXPECT_THAT(text, Not(HasSubstr("loc(")));

  Output rerun = withTriton({"run", path("small.ttir"), "--json"});
  EXPECT_EQ(rerun.status, 1);
  EXPECT_EQ(rerun.json().getString("signature"),
            reduced.getString("signature"));
}

TEST_F(RawIr, ACrashGetsBlameAndAFindingsFolderLikeAnyCase) {
  const std::string file = dumps + "assembly-and-f64-dot.ttir";
  auto night = [&](const std::string &out) {
    return withTriton({"fuzz", "--count", "0", "-j1", "--from", file, "--out",
                       path(out), "--known", path("known.txt"), "--json"});
  };
  writeFile(path("known.txt"), "");
  Output first = night("one");
  ASSERT_EQ(first.status, 1) << first.err;
  llvm::json::Object summary = first.json();
  ASSERT_EQ(summary.getArray("findings")->size(), 1U);
  const llvm::json::Object &finding =
      *summary.getArray("findings")->front().getAsObject();
  EXPECT_THAT(finding.getString("blame")->str(), StartsWith("llir/"));
  EXPECT_LE(finding.getInteger("ops"), 5);
  EXPECT_EQ(finding.getBoolean("confirmed"), true);

  std::string folder = path("one/findings/") + finding.getString("id")->str();
  EXPECT_THAT(readFile(folder + "/minimal.tile"),
              HasSubstr("source ttir ops("));
  for (const std::string &each : {folder, folder + "/kernel.ttir"})
    EXPECT_EQ(withTriton({"run", each}).status, 1);
  EXPECT_EQ(tilefuzz({"run", folder + "/minimal.tile"}).status, 3);

  EXPECT_THAT(withTriton({"import", folder + "/minimal.tile"}).out,
              HasSubstr(" = dot "));
  tilefuzz({"findings", "promote", folder, "-o", path("case.tile")});
  EXPECT_EQ(withTriton({"check", path("case.tile")}).status, 0);
  tilefuzz({"findings", "mark", folder, "--known", path("known.txt")});
  EXPECT_THAT(night("two").out, HasSubstr(R"("state": "known")"));
}

TEST_F(RawIr, IrThatCompilesIsNeverCalledPassed) {
  llvm::json::Object summary =
      withTriton({"fuzz", "--count", "0", "-j1", "--device", "emulator",
                  "--from", dumps + "softmax.ttir", "--out", path("out"),
                  "--json"})
          .json();
  EXPECT_EQ(summary.getObject("replayed")->getInteger("passed"), 0);
  EXPECT_EQ(summary.getObject("replayed")->getObject("not_checked")->size(),
            1U);
}

TEST_F(RawIr, NoTextInACasesSourceIsEverRun) {
  std::string touch = "open('" + path("ran") + "', 'w')";
  writeFile(path("k.tile"), "tile 2\nsource python ops(1)\n| " + touch + "\n");
  EXPECT_THAT(withTriton({"run", path("k.tile")}).out,
              StartsWith("unsupported"));
  EXPECT_FALSE(std::filesystem::exists(path("ran")));
}

TEST_F(RawIr, ASourceThatNoTritonCouldCompileIsNoFinding) {
  for (auto [text, reason] :
       {std::pair{"| tt.func @k nonsense\n", "cannot read the IR"},
        {"| module {}\n", "has no kernel"},
        {"", "has no kernel"}}) {
    writeFile(path("k.tile"),
              std::string("tile 2\nsource ttir ops(1)\n") + text);
    Output run = withTriton({"run", path("k.tile")});
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.out, HasSubstr(reason));
  }
  EXPECT_THAT(
      withTriton({"run", dumps + "f64-dot.ttgir", "--arch", "sm_80"}).out,
      HasSubstr("has the layouts of sm_90"));
}

TEST_F(RawIr, APastedReportGetsTheVerdictAndTheLaunchOfTheCleanFile) {
  // Only with two CTAs does Triton fail on it.
  const std::string clean = dumps + "two-ctas.ttir";
  std::string report =
      "This crashes, at k.py:3:1 (see \"below):\r\n\r\n```mlir\r\n";
  const std::string text = readFile(clean);
  for (llvm::StringRef line : llvm::split(text, '\n'))
    report += "    " + line.str() +
              (line.contains(" = ") && !line.contains("tt.func")
                   ? " \"/get\"(#loc39)\r\n"
                   : "\r\n");
  report += "```\r\nIt does so with ttg.target = \"cuda:80\" too. Thanks!";
  std::string wide = "\xFF\xFE";
  for (char each : report)
    wide += {each, '\0'};
  writeFile(path("two-ctas.ttir"), wide);

  Output expected = withTriton({"run", clean});
  ASSERT_EQ(expected.status, 1);
  ASSERT_EQ(withTriton({"run", clean, "--ctas", "1"}).status, 0);
  EXPECT_EQ(withTriton({"run", path("two-ctas.ttir")}).out, expected.out);
  EXPECT_THAT(withTriton({"import", path("two-ctas.ttir")}).out,
              HasSubstr("ctas(2)"));
  EXPECT_THAT(withTriton({"minimize", path("two-ctas.ttir"), "-j1"}).out,
              HasSubstr("ctas(2)"));
}

TEST_F(RawIr, AFailureThatNeedsTheLocationMarksIsAFailure) {
  // Triton copies the file's name into a comment of the PTX.
  writeFile(path("k.ttir"), R"ir(It said loc("k.py":1:1): error
module {
  tt.func public @k(%p: !tt.ptr<i32>, %x: i32) {
    tt.store %p, %x : !tt.ptr<i32> loc(#loc1)
    tt.return
  } loc(#loc1)
}
#loc1 = loc("two\0Alines.py":1:1)
)ir");
  Output run = withTriton({"run", path("k.ttir")});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, testing::StartsWith("compile-error"));
  EXPECT_THAT(run.err, HasSubstr("only with its location marks"));
  EXPECT_THAT(withTriton({"minimize", path("k.ttir")}).err,
              HasSubstr("report the file as it is"));
}

TEST_F(RawIr, AnImpossibleLaunchIsBadInputAndNoFinding) {
  const std::string file = dumps + "assembly-and-f64-dot.ttir";
  EXPECT_EQ(withTriton({"run", file, "--warps", "3"}).status, 2);
  EXPECT_EQ(withTriton({"run", file, "--ctas", "2", "--arch", "sm_80"}).status,
            2);
}

TEST_F(RawIr, SegfaultsInOnePassDifferByTheirCauseAndNotByTheirProgram) {
  // Triton's lowering takes every tensor to have a layout.
  auto signatureOf = [&](const std::string &op) {
    writeFile(path("k.ttgir"), R"(module attributes {"ttg.num-ctas" = 1 : i32,
      "ttg.num-warps" = 4 : i32, "ttg.threads-per-warp" = 32 : i32,
      ttg.target = "cuda:90"} {
      tt.func public @k(%x: i32) {
        %r = )" + op + R"( tensor<128xi32>
        tt.print "r" {hex = false, isSigned = array<i32: 0>} : %r : tensor<128xi32>
        tt.return
      }})");
    return withTriton({"run", path("k.ttgir"), "--json"})
        .json()
        .getString("signature")
        .value_or("")
        .str();
  };
  std::string range =
      signatureOf("tt.make_range {start = 0 : i32, end = 128 : i32} :");
  std::string splat = signatureOf("tt.splat %x : i32 ->");
  for (const std::string &signature : {range, splat})
    EXPECT_THAT(signature, StartsWith("crash in llir/to_llvmir"));
  EXPECT_NE(range, splat);
  EXPECT_EQ(range,
            signatureOf("tt.make_range {start = 8 : i32, end = 136 : i32} :"));
}

TEST_F(RawIr, InDebugModeOnlyAKernelThatOverflowsIsLeftUnjudged) {
  auto verdictOn = [&](const std::string &value) {
    writeFile(path("k.tile"), "tile 1\nbuffer x : i32[1] = " + value +
                                  "\nbuffer out : i32[1]\nv = load x\n"
                                  "s = add v, v\nstore out, s\n");
    return tilefuzz({"run", path("k.tile"), "--device=emulator",
                     "--target=triton:" TILEFUZZ_TEST_PYTHON},
                    {"TRITON_DEBUG=1"})
        .out;
  };
  EXPECT_EQ(verdictOn("3"), "pass\n");
  EXPECT_THAT(verdictOn("2000000000"), StartsWith("inconclusive"));
}

TEST_F(RawIr, TritonGpuIrGetsItsVerdict) {
  writeFile(path("issue.md"), readFile(dumps + "f64-dot.ttgir"));
  Output output = withTriton({"run", path("issue.md")});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, StartsWith("assert in llir/"));
}

} // namespace
} // namespace tilefuzz::harness
