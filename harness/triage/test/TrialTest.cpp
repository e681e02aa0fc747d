// Launches that are run twice.

#include "harness/triage/Trial.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using Launches = std::vector<program::Memory>;

TEST(Trial, ALaunchThatChangesItsBitsIsNamed) {
  Launches outputs = {{{1}}, {{2}}, {{1}}, {{3}}};
  EXPECT_EQ(takeRepeats(outputs, 2), 1U);
  EXPECT_EQ(outputs, Launches({{{1}}, {{2}}}));
}

TEST(Trial, LaunchesThatRepeatOrWereCutShortAreNot) {
  for (Launches outputs : {Launches{{{1}}, {{2}}, {{1}}, {{2}}},
                           Launches{{{1}}, {{2}}, {{1}}}, Launches{{{1}}}})
    EXPECT_EQ(takeRepeats(outputs, 2), std::nullopt);
}

} // namespace
} // namespace tilefuzz::harness
