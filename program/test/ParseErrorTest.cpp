// What the parser and the verifier say of bad programs.

#include "program/Error.h"
#include "program/Random.h"
#include "program/Text.h"
#include "program/Verifier.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

using testing::HasSubstr;

std::string errorOf(const std::string &text) {
  try {
    parse(text, "f.tile");
  } catch (const InputError &error) {
    return error.what();
  }
  return "no error";
}

/// Five lines, so that what follows is on line 6.
const std::string prelude =
    "tile 1\nbuffer p : f32[8] = 0\ni = range : i32[8]\n"
    "x = const 1 : f32[8]\nn = const 4 : i32\n";

TEST(ParseError, NamesTheLineTheColumnAndTheCause) {
  const std::pair<const char *, const char *> cases[] = {
      {"y = add x, z", "6:12: 'z' is not defined here"},
      {"y = add x, 1", "6:12: expected a name (make a number a value"},
      {"y = add x, i", "6:5: 'add': the second operand, like the first, must "
                       "be f32[8], not i32[8]"},
      {"y = plus x, x", "6:5: 'plus' is not an op"},
      {"x = neg x", "6:1: 'x' is defined already"},
      {"neg x", "6:1: 'neg' gives 1 value here, but the line names 0"},
      {"y = exp i", "6:5: 'exp': it is not defined on i32"},
      {"y = cast x", "6:5: 'cast': it needs a result type"},
      {"y = neg x : f16[8]", "6:5: 'neg': the result is f32[8], not f16[8]"},
      {"y = const 1 : f32[48]", "6:5: 'const': extents must be powers of two"},
      {"y = const 300 : i8", "6:11: '300' is not a value of type i8"},
      {"y = const 0 : f32[1024, 1024]", "6:5: 'const': a tile has at most"},
      {"y = const 0 : i4", "6:15: expected a dtype"},
      {"y = reduce_sum x", "6:5: 'reduce_sum' needs 'axis(...)'"},
      {"y = reduce_sum x axis(1)", "6:5: 'reduce_sum': the axis must be from"},
      {"y = neg x axis(0)", "6:11: 'neg' has no attribute 'axis'"},
      {"y = load p other(x)", "6:5: 'other' needs a 'mask'"},
      {"y = broadcast x : f32[8, 8]", "6:5: 'broadcast': it keeps the rank"},
      {"y = dot x, x, x", "6:5: 'dot': the operands must have rank 2"},
      {"y = cast x rounding(up) : f16[8]",
       "6:21: expected 'nearest' or 'zero'"},
      {"y = const \xE2\x88\x92"
       "1 : f32",
       "6:11: expected a number, found '\xE2\x88\x92', which is not ASCII"},
      {"for k from 0 to n step 0 {\n}", "6:1: a loop's step cannot be 0"},
      {"for k from 0 to n {\n", "6:19: this '{' has no closing '}'"},
      {"for k from 0 to n {\n}\ny = neg k", "8:9: 'k' is not defined here"},
      {"y = for k from 0 to n carry(a = x) {\nyield i\n}",
       "6:1: yielded value 1 must be f32[8], not i32[8]"},
      {"y = const -1 : u8", "6:11: '-1' is not a value of type u8"},
      {"y = bitcast x : i16[8]",
       "6:5: 'bitcast': both dtypes must have the same"},
      {"y = reshape x : f32[4, 4]",
       "6:5: 'reshape': the result must be a tile of 8"},
      {"y, z = split x", "6:8: 'split': the last extent must be 2"},
      {"atomic_xor p, x", "6:1: 'atomic_xor': the value must be f32, not"},
      {"d = descriptor p shape(8) strides(1) : desc<f32>[2]",
       "6:5: 'descriptor': the window's last axis"},
      {"d = descriptor p shape(1, 1, 1, 1, 1, 4) strides(4, 4, 4, 4, 4, 1) "
       ": desc<f32>[1, 1, 1, 1, 1, 4]",
       "6:5: 'descriptor': a tensor map has at most 5 axes"},
      {"if n {\n}", "6:1: 'if': the condition must be i1, not i32"},
      {"c = lt n, n\ny = if c {\nyield x\n}",
       "7:1: expected 1 yielded values, not 0"},
      {"y = scan i axis(0) combine(a) {\n}", "6:5: 'combine' needs 2 names"},
      {"y = scan i axis(0) combine(a, b) {\nc = add a, n\nyield c\n}",
       "7:1: a combiner cannot use values from outside it"},
      {"launch warps(3)", "6:1: the number of warps must be a power of two"},
      {"launch grid(4096, 2)", "6:1: the grid's size must be from 1 to 4096"},
      {"scalar s : i32", "6:8: a scalar needs one number as its value"},
      {"buffer b : i8[4] = whole(seed 1, 3, 2)", "6:20: a recipe's bounds"},
      {"buffer b : i8[65536 * 65536]", "6:23: expected a whole number from 1"},
      {"inputs {\nx = 1\n}", "7:1: 'x' is not a parameter"},
      {"expect boom", "6:8: 'boom' is not a verdict"},
  };
  for (auto [text, message] : cases)
    EXPECT_THAT(errorOf(prelude + text),
                HasSubstr(std::string("f.tile:") + message))
        << text;
}

TEST(ParseError, OtherFilesAreRecognised) {
  EXPECT_THAT(errorOf(""), HasSubstr("1:1: expected 'tile 1'"));
  EXPECT_THAT(errorOf("tile 3\n"), HasSubstr("use a newer tilefuzz"));
  EXPECT_THAT(errorOf("\x7F"
                      "ELF"),
              HasSubstr("found the byte 0x7F"));
}

TEST(ParseError, DeepNestingIsRefusedWithoutRecursingThroughIt) {
  std::string text = prelude;
  for (int depth = 0; depth < 100000; ++depth)
    text += "for k" + std::to_string(depth) + " from 0 to n {\n";
  EXPECT_THAT(errorOf(text), HasSubstr("14:1: regions nest at most 8 deep"));
}

/// `pattern` with each number below `count` in place of its `{}`.
std::string repeated(fmt::format_string<int &> pattern, int count) {
  std::string text;
  for (int number = 0; number < count; ++number)
    text += fmt::format(pattern, number);
  return text;
}

TEST(ParseError, ALimitOnACountIsMetExactlyAndNothingPastItIsRead) {
  std::string parameters = prelude + repeated("scalar s{} : i32 = 1\n", 255);
  EXPECT_EQ(errorOf(parameters), "no error");
  EXPECT_THAT(errorOf(parameters + "scalar s : i32 = 1\nnonsense"),
              HasSubstr("parameters must be from 0 to 256"));
  std::string ops = prelude + repeated("v{} = neg n\n", 16384 - 3);
  EXPECT_EQ(errorOf(ops), "no error");
  EXPECT_THAT(errorOf(ops + "v = neg n\nnonsense"),
              HasSubstr("ops must be from 0 to 16384"));
  std::string sets = prelude + repeated("inputs {{\np = {}\n}}\n", 15);
  EXPECT_EQ(errorOf(sets), "no error");
  EXPECT_THAT(errorOf(sets + "inputs {\nnonsense"),
              HasSubstr("at most 16 input sets"));
}

TEST(ParseError, ALoopCarriesAtMost256Values) {
  auto loop = [](int others) {
    return prelude + repeated("r{}, ", others) +
           "r = for k from 0 to n carry(" + repeated("c{} = n, ", others) +
           "c = n) {\nyield " + repeated("c{}, ", others) + "c\n}";
  };
  EXPECT_EQ(errorOf(loop(255)), "no error");
  EXPECT_THAT(errorOf(loop(256)), HasSubstr("results must be from 0 to 256"));
}

TEST(ParseError, ATextOverTheLimitIsRefusedForItsSize) {
  EXPECT_THAT(errorOf(std::string((16 << 20) + 1, '#')),
              HasSubstr("at most 16 MiB"));
}

TEST(ParseError, DamagedFilesParseOrGetAPlace) {
  std::string whole =
      print(parseFile("corpus/field/masked-where-inf-dot.tile"));
  Random random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string text = whole;
    size_t at = random.below(text.size());
    text.replace(at, random.below(6),
                 whole.substr(random.below(whole.size()), random.below(6)));
    EXPECT_THAT(errorOf(text),
                testing::MatchesRegex("no error|f.tile:[1-9][0-9]*:[1-9].*"));
  }
}

TEST(Verifier, CatchesWhatNoFileCanSay) {
  Program swapped = parse(prelude + "y = neg x\n");
  std::swap(swapped.body.ops[1], swapped.body.ops[3]);
  EXPECT_THAT(verify(swapped)->message, HasSubstr("not defined"));

  Program repeated = parse(prelude);
  repeated.body.ops.push_back(repeated.body.ops[0]);
  EXPECT_THAT(verify(repeated)->message, HasSubstr("defined twice"));
}

} // namespace
} // namespace tilefuzz::program
