// When a campaign avoids a trigger, and when it stops doing so.

#include "harness/campaign/Steering.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

class SteeringTest : public testing::Test {
protected:
  Steering steering;
  const Features pulling = {"dot", "f16", "for"};

  void SetUp() override {
    steering.learn(
        reports::Finding{{.id = "a"}, {.trigger = {"dot", "bf16|f16"}}});
  }
  void observe(int times, std::string_view hit) {
    while (times-- > 0)
      steering.observe(pulling, hit);
  }
  int avoidedOf1000(const Features &features) const {
    int avoided = 0;
    for (uint64_t seed = 0; seed < 1000; ++seed)
      avoided += steering.avoids(features, seed);
    return avoided;
  }
};

TEST_F(SteeringTest, ASureTriggerIsMostlyAvoided) {
  EXPECT_EQ(avoidedOf1000(pulling), 0);
  observe(3, "a");
  EXPECT_NEAR(avoidedOf1000(pulling), 900, 40);
  EXPECT_EQ(avoidedOf1000({"dot", "f32"}), 0);
}

TEST_F(SteeringTest, OneThatMostProgramsSurviveIsNot) {
  observe(3, "a");
  observe(4, "");
  EXPECT_EQ(avoidedOf1000(pulling), 0);
}

} // namespace
} // namespace tilefuzz::harness
