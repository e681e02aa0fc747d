// Triage's share of the time.

#include "harness/campaign/Budget.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

TEST(Budget, ALaneThatHasUsedTheShareWaitsUntilItHasGrown) {
  Budget budget(0.25, /*lanes=*/1);
  ASSERT_TRUE(budget.enter(0));
  budget.leave(10);
  EXPECT_FALSE(budget.enter(39));
  EXPECT_TRUE(budget.enter(40));
}

TEST(Budget, OnlyItsShareOfTheLanesEntersAtOnce) {
  Budget budget(0.5, /*lanes=*/4);
  EXPECT_TRUE(budget.enter(100));
  EXPECT_TRUE(budget.enter(100));
  EXPECT_FALSE(budget.enter(100));
}

TEST(Budget, OneLongDiagnosisIsPaused) {
  Budget budget(0.5, /*lanes=*/1);
  ASSERT_TRUE(budget.enter(0));
  EXPECT_FALSE(budget.isOverdrawn(60));
  EXPECT_TRUE(budget.isOverdrawn(600));
}

} // namespace
} // namespace tilefuzz::harness
