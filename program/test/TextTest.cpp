// Reading and writing well-formed `.tile` files.

#include "program/Text.h"

#include "program/Error.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace tilefuzz::program {
namespace {

const std::string everyStatement = R"(# A comment — kept.
#
# Its second paragraph.
tile 1
launch grid(2, 3) warps(2) stages(3) ctas(2)
buffer x : f16[64] = values(1, -0, inf, nan)
buffer w : f32[256] = normal(seed 18446744073709551615, 0.5)
buffer out : f32[16]
scalar n : i32 = 16

inputs {
  x = whole(seed 1, -4, 4)
  w = uniform(seed 2, 0.25, 1e+30)
  n = -3
}

expect compile-error target(triton-ir) release(3.1.0) arch(sm_90) device(gpu) "crash in x: \"y\""

i = range start(4) : i32[16]
base = splat x : ptr<f16>[16]
p = addptr base, i
limit = splat n : i32[16]
mask = lt i, limit
other = const -inf : f16[16]
xs = load p mask(mask) other(other) : f16[16]
wide = cast xs rounding(nearest) : f32[16]
window = block_ptr w shape(16, n) strides(1, 16) offsets(0, -2) order(0, 1) : block<f32>[16, 16]
total, last = for k from n to 0 step -4 stages(2) unroll(2) flatten specialize carry(sum = wide, b = window) {
  t = load_block b check(0, 1) pad(nan) : f32[16, 16]
  u = transpose t
  d = dot t, u, t precision(tf32) : f32[16, 16]
  r = reduce_max d axis(1)
  moved = advance b offsets(0, k)
  yield r, moved
}
to = block_ptr out shape(16) strides(1) offsets(0) : block<f32>[16]
store_block to, total check(0)
aligned = hint i multiple(4) contiguous(4)
pair = join i, aligned
left, right = split pair
picked = gather total, left axis(0)
best, at = reduce picked, right axis(0) combine(a, ai, c, ci) {
  wins = gt c, a
  value = where wins, c, a
  index = where wins, ci, ai
  yield value, index
}
sums = scan total axis(0) reverse combine(earlier, later) {
  both = add earlier, later
  yield both
}
described = descriptor w shape(n) strides(1) : desc<f32>[16]
go = gt n, at
steps = while go carry(count = n) {
  fewer = shr count, at
  again = gt fewer, at
  if again {
    atomic_add p, xs mask(mask)
  }
  yield again, fewer
}
chosen = if go {
  row = load_desc described offsets(steps) : f32[16]
  yield row
} else {
  yield sums
}
store_desc described, chosen offsets(0)
big = const 18446744073709551615 : u64
)";

std::string replaced(std::string text, std::string_view from,
                     std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos;
       at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

TEST(Text, PrintsWhatItParsed) {
  EXPECT_EQ(print(parse(everyStatement)), everyStatement);
}

TEST(Text, InputSetsInheritWhatTheyDoNotName) {
  Program program = parse("tile 1\nscalar a : i32 = 1\nscalar b : i8 = 2\n"
                          "inputs {\n  b = -1\n}\n");
  EXPECT_EQ(materialize(program, 1), Memory({{1, 0, 0, 0}, {0xFF}}));
}

TEST(Text, HowAFileWasSavedChangesNothing) {
  std::string noLastNewline =
      everyStatement.substr(0, everyStatement.size() - 1);
  for (const std::string &text :
       {replaced(everyStatement, "\n", "\r\n"),
        replaced(everyStatement, "\n", "\r"),
        replaced(everyStatement, " = ", "\t=\t"),
        replaced(everyStatement, " = ", "\xC2\xA0= "),
        replaced(everyStatement, "\n", " \n\n"),
        replaced(everyStatement, "]\n", "] # größe\n"), noLastNewline})
    EXPECT_EQ(print(parse(text)), everyStatement);
}

TEST(Text, KeywordsMayBeNames) {
  Program program =
      parse("tile 1\nbuffer = const 1 : i32\nlaunch = neg buffer\n"
            "yield = add launch, buffer\n");
  EXPECT_EQ(program.body.ops.size(), 3U);
}

TEST(Text, ValuesWithOneNameArePrintedApart) {
  Program program =
      parse("tile 1\na = const 1 : i32\nb = neg a\na_1 = neg b\n");
  program.values[program.body.ops[1].result()].name = "a";
  EXPECT_TRUE(print(program).ends_with("a_2 = neg a\na_1 = neg a_2\n"));
}

TEST(Text, EveryCorpusCasePrintsToAFixedPoint) {
  int cases = 0;
  for (const auto &entry :
       std::filesystem::recursive_directory_iterator("corpus"))
    if (entry.path().extension() == ".tile") {
      std::string once = print(parseFile(entry.path()));
      EXPECT_EQ(print(parse(once)), once) << entry.path();
      ++cases;
    }
  EXPECT_GE(cases, 5);
}

TEST(Text, TheManualDefinesEveryOpAndItsExampleParses) {
  std::ostringstream stream;
  stream << std::ifstream("docs/language.md").rdbuf();
  std::string manual = stream.str();
  llvm::StringRef example =
      llvm::StringRef(manual).split("```").second.split("```").first;
  EXPECT_EQ(parse(example).parameters.size(), 3U);
  for (const OpInfo &row : opTable) {
    std::string keyword(row.keyword);
    EXPECT_TRUE(manual.find("`" + keyword) != std::string::npos ||
                manual.find("= " + keyword + " ") != std::string::npos)
        << keyword;
  }
}

TEST(Text, EachNewOpNeedsVersion2AndComesBackAsItWas) {
  const std::string start = "launch grid(1) warps(4) stages(1)\n"
                            "buffer p : i32[1] = 0\n"
                            "buffer q : f32[1] = 0\n\n"
                            "n = const 1 : i32\n"
                            "yes = eq n, n\n"
                            "x = const 1 : f32\n"
                            "i = range : i32[2]\n"
                            "m = eq i, i\n"
                            "a = const 1 : f32[2, 2]\n";
  EXPECT_EQ(print(parse("tile 2\n" + start)), "tile 1\n" + start);
  for (const char *op :
       {"y = tanh x", "y = pow x, x", "barrier", "assume yes",
        "h = histogram i mask(m) : i32[8]", "atomic_xchg p, n",
        "old = atomic_add p, n mask(yes) fetch", "atomic_max q, x",
        "old = atomic_cas p, n expected(n) fetch",
        "d = dot a, a, a precision(tf32x3) : f32[2, 2]",
        "cube = reshape a : f32[1, 1, 1, 2, 2]",
        ("r, s, t = reduce i, i, i axis(0) combine(b, c, d, e, f, g) {\n"
         "  yield b, c, d\n}")}) {
    std::string body = start + op + "\n";
    EXPECT_EQ(print(parse("tile 2\n" + body)), "tile 2\n" + body);
    EXPECT_THROW(parse("tile 1\n" + body), InputError) << op;
  }
  for (const char *op : {"atomic_cas p, n", "atomic_add p, n expected(n)",
                         "atomic_cas p, n mask(yes) expected(n)",
                         "old = atomic_add p, n", "barrier n", "assume m"})
    EXPECT_THROW(parse("tile 2\n" + start + op + "\n"), InputError) << op;
}

TEST(Text, ScaledDotsAndTheNewUsesOfDescriptorsComeBackAsTheyWere) {
  const std::string start =
      "launch grid(1) warps(4) stages(1)\n"
      "buffer p : f32[64] = 0\n\n"
      "a = const 1 : u8[8, 16]\n"
      "b = const 1 : f8e4m3[32, 8]\n"
      "h = const 1 : bf16[16, 8]\n"
      "c = const 0 : f32[8, 8]\n"
      "tall = const 0 : f32[16, 8]\n"
      "s = const 127 : u8[8, 1]\n"
      "t = const 1 : f8e4m3[8, 2]\n"
      "rows = const 0 : i32[8]\n"
      "row = descriptor p shape(8, 8) strides(8, 1) : desc<f32>[1, 8]\n"
      "all = descriptor p shape(8, 8) strides(8, 1) : desc<f32>[8, 8]\n";
  for (const char *op :
       {"d = dot_scaled a, b, c scale_a(s) scale_b(s) fast : f32[8, 8]",
        "d = dot_scaled a, b, c scale_b(t) : f32[8, 8]",
        "d = dot_scaled a, h, tall pack_m : f32[16, 8]",
        "x = gather_desc row offsets(rows, 0) : f32[8, 8]",
        "scatter_desc row, c offsets(rows, 0)",
        "atomic_add_desc all, c offsets(0, 0)",
        "d = descriptor p shape(64) strides(1) host : desc<f32>[8]"}) {
    std::string body = start + op + "\n";
    EXPECT_EQ(print(parse("tile 2\n" + body)), "tile 2\n" + body);
    EXPECT_THROW(parse("tile 1\n" + body), InputError) << op;
  }
  for (const char *op : {"d = dot_scaled a, b", "d = dot_scaled a, h, c",
                         "d = dot_scaled a, b, c pack_n",
                         "d = dot_scaled a, b, c scale_a(s) scale_b(t)",
                         "d = dot_scaled a, b, c scale_a(c)",
                         "d = dot_scaled a, h, tall pack_m scale_b(t)",
                         "x = gather_desc all offsets(rows, 0)",
                         "x = gather_desc row offsets(0, 0)",
                         "x = load_desc row offsets(rows, 0)",
                         "atomic_min_desc all, c offsets(0, 0)"})
    EXPECT_THROW(parse("tile 2\n" + start + op + "\n"), InputError) << op;
}

TEST(Text, ASourceKeepsItsLinesAndNeedsVersion2) {
  const std::string body = "launch grid(100000) warps(64) stages(3)\n\n"
                           "source ttir ops(2)\n"
                           "| #blocked = \"open\n|\n|   | x\n";
  Program program = parse("tile 2\n" + body);
  EXPECT_EQ(program.source.value().text, "#blocked = \"open\n\n  | x\n");
  EXPECT_EQ(parse(print(program)).source.value().text, program.source->text);
  EXPECT_EQ(parse(print(program)).launch, program.launch);
  EXPECT_THROW(parse("tile 1\nsource ttir ops(0)\n"), InputError);
  EXPECT_THROW(parse("tile 2\nbuffer out : i32[1]\n" + body), InputError);
  EXPECT_THROW(parse("tile 2\nlaunch warps(64)\n"), InputError);
}

} // namespace
} // namespace tilefuzz::program
