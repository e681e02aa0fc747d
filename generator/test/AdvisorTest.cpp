// The advice that generated programs get.

#include "generator/Advisor.h"

#include "generator/test/Samples.h"
#include "program/Advice.h"
#include "program/Analysis.h"
#include "program/Text.h"

namespace tilefuzz::generator {
namespace {

using namespace program;

TEST(Habits, AreValidAndChangeNothingButTheAdvice) {
  forEachProgram(12, {.without = {"advice"}}, [](const Program &plain) {
    EXPECT_FALSE(features(plain).contains("advice"));
    Program advised = plain;
    Dice dice(1);
    for (int habit = 0; habit < 60; ++habit)
      addHabit(advised, dice, {.without = {"advice.cache"}});
    advised = parse(print(advised));
    EXPECT_TRUE(features(advised).contains("advice"));
    EXPECT_FALSE(features(advised).contains("advice.cache"));
    advised.launch.advice.clear();
    walk(advised.body, [](Op &op) { op.attributes.advice.clear(); });
    EXPECT_EQ(print(advised), print(plain));
  });
}

TEST(Habits, AreInMostProgramsButNotAll) {
  int advised = 0;
  forEachProgram(40, {}, [&](const Program &program) {
    advised += features(program).contains("advice");
  });
  EXPECT_GT(advised, 20);
  EXPECT_LT(advised, 38);
}

} // namespace
} // namespace tilefuzz::generator
