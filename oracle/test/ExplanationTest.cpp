// Errors against the same computation in high precision.

#include "oracle/Explanation.h"
#include "oracle/simulation/Simulation.h"
#include "oracle/test/Kernel.h"
#include "program/Error.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace tilefuzz::oracle {
namespace {

using program::Memory;
using program::Program;

TEST(Explanation, ACastErrsByWhatItDrops) {
  // 257 lies halfway between the bf16s 256 and 258.
  Program program =
      parseLines("buffer x : f32[1] = 257\nbuffer out : bf16[1]\nv = load x\nr "
                 "= cast v : bf16\nstore out, r");
  Memory memory = Prediction(program, 0, {}).representative();
  std::vector<Explanation> all = explain(program, 0, {}, &memory);
  ASSERT_EQ(all.size(), 1);
  EXPECT_EQ(all[0].largestValue, 257);
  for (const Errors &errors :
       {all[0].worst, all[0].typical, all[0].observed.value_or(Errors())}) {
    EXPECT_EQ(errors.largest, 1);
    EXPECT_GE(errors.atol + 257 * errors.rtol, 1);
    EXPECT_LT(errors.atol + 257 * errors.rtol, 1.1);
  }
  ASSERT_EQ(all[0].contributions.size(), 1);
  EXPECT_EQ(all[0].contributions[0].op->location.line, 5);
}

TEST(Explanation, TheOpsThatMatterAreSingledOutAmongThousands) {
  // Adding 0 is exact. From 257, bf16 drops 1; from 2^12 + 2, f16 drops 2.
  std::string text = "buffer x : f32[1] = 257\nbuffer out : f32[1]\n"
                     "zero = const 0 : f32\nv0 = load x\n";
  for (int index = 1; index <= 3000; ++index) {
    std::string last = "v" + std::to_string(index - 1);
    std::string next = "v" + std::to_string(index) + " = ";
    if (index == 700)
      text +=
          "coarse = cast " + last + " : bf16\n" + next + "cast coarse : f32\n";
    else if (index == 2300)
      text += "big = const 4098 : f32\nhalf = cast big : f16\n"
              "back = cast half : f32\n" +
              next + "add " + last + ", back\n";
    else
      text += next + "add " + last + ", zero\n";
  }
  Program program = parseLines(text + "store out, v3000");
  std::vector<Contribution> found =
      explain(program, 0, {}, nullptr).at(0).contributions;
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(program.values[found[0].op->result()].name, "half");
  EXPECT_NEAR(found[0].share, 0.8, 1e-9);
  EXPECT_EQ(program.values[found[1].op->result()].name, "coarse");
}

TEST(Explanation, AnF64HasErrorsToo) {
  Program program = parseLines("buffer out : f64[1]\na = const 1 : f64\nb = "
                               "const 3 : f64\nr = div a, b\nstore out, r");
  EXPECT_NEAR(explain(program, 0, {}, nullptr).at(0).worst.largest, 0x1p-54 / 3,
              0x1p-64);
}

TEST(Explanation, AnOverflowIsCountedApart) {
  Program program = parseLines(
      "buffer out : f16[1]\na = const 300 : f16\nr = mul a, a\nstore out, r");
  Explanation explanation = explain(program, 0, {}, nullptr).at(0);
  EXPECT_EQ(explanation.worst.unbounded, 1);
  EXPECT_EQ(explanation.typical.unbounded, 1);
}

TEST(Explanation, AnAddressThatRestsOnARoundingHasNoReference) {
  // The product rounds to 1 in bf16, and is just below it.
  Program program = parseLines(
      "buffer out : i32[1]\na = const 1.0078125 : bf16\nb = const 0.9921875 : "
      "bf16\np = mul a, b\ni = cast p : i32\n"
      "one = const 1 : i32\nj = sub i, one\nat = addptr out, j\nstore at, j");
  EXPECT_THROW(explain(program, 0, {}, nullptr), InputError);
}

class Attention : public testing::Test {
protected:
  static Program variant(std::string_view from = "", std::string_view to = "") {
    std::stringstream file;
    file << std::ifstream("corpus/field/bf16-chained-dot.tile").rdbuf();
    std::string text = file.str();
    return program::parse(text.replace(text.find(from), from.size(), to));
  }

  Explanation explainRunOf(const Program &other) const {
    Memory memory =
        Simulation{.contract = contract, .seed = 77}.run(other, 0).memory();
    return explain(program, 0, contract, &memory).at(0);
  }

  Contract contract = Contract::weakest();
  Program program = variant();
};

TEST_F(Attention, ACorrectRunMeetsTheBoundAndIsTypical) {
  Explanation explanation = explainRunOf(program);
  Errors observed = explanation.observed.value_or(Errors());
  EXPECT_LE(observed.largest, explanation.worst.largest);
  EXPECT_NEAR(observed.rootMeanSquare / explanation.typical.rootMeanSquare, 1,
              0.1);
  // Nearly all of it comes from the two casts to bf16.
  const std::vector<Contribution> &sources = explanation.contributions;
  EXPECT_EQ(sources.at(0).op->kind, program::OpKind::Cast);
  EXPECT_EQ(sources.at(1).op->kind, program::OpKind::Cast);
  EXPECT_GT(sources[0].share + sources[1].share, 0.99);
}

TEST_F(Attention, ADroppedKeyBlockOrAWrongScaleBreaksTheBound) {
  for (const Program &wrong : {variant("from 0 to keys", "from 0 to 64"),
                               variant("f32 = 0.5", "f32 = 0.49")}) {
    Explanation explanation = explainRunOf(wrong);
    const Errors &worst = explanation.worst;
    EXPECT_GT(explanation.observed.value_or(Errors()).largest,
              worst.atol + worst.rtol * explanation.largestValue);
  }
}

} // namespace
} // namespace tilefuzz::oracle
