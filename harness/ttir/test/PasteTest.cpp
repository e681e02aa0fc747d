// IR as people paste it: amid prose, in markup, and with JAX's location marks.

#include "harness/ttir/Dump.h"
#include "program/Error.h"

#include "harness/targets/triton/Refusals.h"
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::ttir {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string launchLine = "// tilefuzz: launch warps(8) ctas(2)\n";
const std::string kernel = R"ir(#row = #ttg.blocked<{order = [0],
  warpsPerCTA = [4]}>
module attributes {"ttg.target" = "cuda:89", tags = ["a", "b"]} {
  tt.func public @k(%p: !tt.ptr<f32>, %c: i1) {
    tt.assert %c, "} k.py:1:2" : i1 // {
    %0 = "tt.load"(%p) : (!tt.ptr<f32>) -> f32
    "tt.return"() : () -> ()
  }
}
)ir";

std::string withoutBlanks(std::string text) {
  llvm::erase_if(text, llvm::isSpace);
  return text;
}

std::string irOf(const std::string &text) {
  return withoutBlanks(Dump(text).ir("k.ttir"));
}

std::string eachLineAfter(const std::string &margin, const std::string &text) {
  std::string result;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    result += margin + line.str() + '\n';
  return result;
}

TEST(Paste, WhatSurroundsTheIrChangesNeitherItNorItsLaunch) {
  const std::string clean = launchLine + kernel;
  for (const std::string &text :
       {clean, "\n\n" + clean, kernel + launchLine,
        "```mlir\n" + clean + "```\n", "~~~\n" + clean + "~~~",
        "```" + llvm::StringRef(clean).rtrim().str() + "```",
        eachLineAfter("    ", clean), eachLineAfter("\t", clean),
        eachLineAfter("\xC2\xA0\xE2\x80\x8B", clean),
        "You wrote:\n" + eachLineAfter("> > ", clean),
        "# A crash (\n\nMy module {sic\" fails, see #12 = #13:\n" + clean +
            "error: ttg.target = \"cuda:80\"\n  tt.func public @k(\n",
        "Keep the `// tilefuzz: launch` line.\n" + clean,
        "//tilefuzz: launch warps(8)\nctas(2)\n" + kernel,
        "tilefuzz: launch warps(8), ctas(2)\n" + kernel,
        "// tilefuz: launch warps(8) ctas(2)\n" + kernel,
        eachLineAfter("2026-01-31T23:00:00.1234567Z E   ", clean),
        eachLineAfter("[rank0]: ", clean),
        "// tilefuzz: launch\n\nwarps(8), ctas(2)\n" + kernel,
        clean + "{-#\n  external_resources: {}\n#-}\n"}) {
    SCOPED_TRACE(text);
    EXPECT_EQ(irOf(text), withoutBlanks(kernel));
    EXPECT_EQ(triton::statedArch(Dump(text).ir("k.ttir")), 89);
    program::Launch launch = readLaunchComment(text, "k.ttir").launch;
    EXPECT_EQ(std::pair(launch.warps, launch.ctas), std::pair(8, 2));
  }
}

TEST(Paste, FunctionsNeedNoModule) {
  const std::string functions =
      "tt.func public @k(%a: i32)\nattributes {noinline = false}\n{\n}\n"
      "tt.func private @f() {\n}\n";
  EXPECT_EQ(irOf("See:\n" + functions + "Thanks"), withoutBlanks(functions));
}

TEST(Paste, WhatIsAmbiguousOrIncompleteIsRefusedWithItsLine) {
  auto refusal = [](const char *cause) {
    return ThrowsMessage<InputError>(HasSubstr(cause));
  };
  EXPECT_THAT([] { irOf(kernel + kernel); },
              refusal("k.ttir:12: a second module"));
  EXPECT_THAT([] { irOf(kernel.substr(0, kernel.size() - 3)); },
              refusal("k.ttir:3: the IR that starts here leaves a bracket"));
  EXPECT_THAT([] { irOf("It crashes."); }, refusal("holds no Triton IR"));
  for (const std::string &second :
       {"// tilefuzz: launch warps(2)", "// tilefuzz: lanuch warps(8)"})
    EXPECT_THAT([&] { readLaunchComment(launchLine + second, "k.ttir"); },
                refusal("k.ttir:2: "));
  EXPECT_THAT(
      [] { readLaunchComment("With `// tilefuzz: launch ctas(2)`:", "k"); },
      refusal("a line of its own"));
}

TEST(Paste, PrettyMarksGoAndGiveTheirLines) {
  const std::string text = R"ir(#loc = [unknown]
#loc2 = /my src/k.py:7:13 to :28
module {
  tt.func public @k(%arg0: i32 [unknown], %arg1: i32 {a = 1} "n"(#loc)) {
    %0 = arith.addi %arg0, %arg1 : i32 "/get"(#loc39)
    %1 = arith.addi %0, %0 : i32 "add"(/env/jax/_src/a.py:1:2
 at <stdin>:5:0)
    %2 = arith.addi %1, %1 : i32 [#loc, "cut"(#loc4
    tt.return "end" // done
  } [unknown]
} #loc
#loc39 = "k"(#loc2)
 at #loc
)ir";
  EXPECT_EQ(withoutBlanks(Dump(text).unmarked()), withoutBlanks(R"ir(module {
  tt.func public @k(%arg0: i32, %arg1: i32 {a = 1}) {
    %0 = arith.addi %arg0, %arg1 : i32
    %1 = arith.addi %0, %0 : i32
    %2 = arith.addi %1, %1 : i32
    tt.return // done
  }
})ir"));
  const Dump dump(text);
  EXPECT_EQ(*dump.originOf({5, 10}), program::Origin("/my src/k.py", 7));
  EXPECT_EQ(*dump.originOf({6, 10}), program::Origin("<stdin>", 5));
  EXPECT_EQ(dump.argumentName({4, 43}), "n");
}

} // namespace
} // namespace tilefuzz::harness::ttir
