// What holds for every generated program, in every profile.

#include "generator/test/Samples.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"
#include "program/Text.h"

namespace tilefuzz::generator {
namespace {

using namespace program;

class EveryProgram : public testing::TestWithParam<std::string> {
protected:
  template <typename Check>
  void holds(Check &&check) {
    forEachProgram(GetParam() == "default" ? 40 : 8, {GetParam()}, check);
  }
};

TEST_P(EveryProgram, VerifiesAndSurvivesPrintingAndParsing) {
  holds([](const Program &program) {
    std::optional<Diagnostic> problem = verify(program);
    ASSERT_FALSE(problem) << problem->message;
    std::string text = print(program);
    EXPECT_EQ(print(parse(text)), text);
  });
}

TEST_P(EveryProgram, IsDefinedAndDecidedOnTwoOrThreeInputSets) {
  holds([](const Program &program) {
    EXPECT_THAT(program.inputSets(), testing::AnyOf(2, 3));
    for (size_t set = 0; set < program.inputSets(); ++set) {
      oracle::Prediction prediction(program, set, oracle::Contract::weakest());
      ASSERT_FALSE(prediction.undefined()) << prediction.undefined()->message;
      EXPECT_LT(prediction.tightness().undecidedShare(), 0.5);
    }
  });
}

TEST_P(EveryProgram, HasOnlyNamedValuesThatReachAStore) {
  holds([](const Program &program) {
    std::vector<bool> live = liveValues(program);
    for (const Parameter &parameter : program.parameters)
      EXPECT_TRUE(live[parameter.value]);
    walk(program.body, [&](const Op &op) {
      if (isLoop(op) || op.results.empty())
        return;
      EXPECT_TRUE(std::ranges::any_of(op.results,
                                      [&](ValueId id) { return live[id]; }));
      for (ValueId result : op.results)
        if (op.kind != OpKind::Const)
          EXPECT_NE(program.values[result].name, "");
    });
  });
}

TEST_P(EveryProgram, GivesAThreadAtMost128ElementsOfATile) {
  holds([](const Program &program) {
    walk(program.body, [&](const Op &op) {
      for (ValueId result : op.results)
        EXPECT_LE(program.typeOf(result).elements(),
                  128 * 32 * program.launch.warps);
    });
  });
}

TEST(Rules, OneThatIsIllTypedOnItsOperandsDoesNotEndTheProgram) {
  // It bends a flag that it has loaded.
  EXPECT_FALSE(verify(generate(2059892613713545)));
}

INSTANTIATE_TEST_SUITE_P(Profiles, EveryProgram, testing::ValuesIn(profiles()),
                         [](const auto &test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

} // namespace
} // namespace tilefuzz::generator
