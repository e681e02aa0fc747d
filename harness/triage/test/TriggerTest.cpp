// From a minimal program and its neighbours to the features that matter.

#include "harness/triage/Trigger.h"

#include "harness/triage/test/Cases.h"
#include "program/Analysis.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;

Features of(std::string_view op, std::string_view dtype) {
  return features(kernelOf(fmt::format("z = {} x, y", op), dtype));
}

const program::Program minimal = kernelOf("z = max x, y", "bf16");

TEST(Trigger, ADTypeThatStillFailsIsAnAlternative) {
  Trigger trigger = triggerOf(minimal, {of("max", "f16")}, {of("max", "f32")});
  EXPECT_THAT(trigger, ElementsAre("bf16|f16", "max", "max.bf16|max.f16"));
  EXPECT_EQ(abridge(trigger), "max.bf16|max.f16");
  EXPECT_TRUE(pulls(of("max", "f16"), trigger));
  EXPECT_FALSE(pulls(of("max", "f64"), trigger));
  EXPECT_FALSE(pulls(of("min", "bf16"), trigger));
}

TEST(Trigger, ADTypeThatNoOtherCuresIsLeftOut) {
  EXPECT_THAT(triggerOf(minimal, {of("max", "f32")}, {}), ElementsAre("max"));
}

TEST(Trigger, AnOpThatAnotherCanReplaceIsLeftOut) {
  EXPECT_THAT(triggerOf(minimal, {of("add", "bf16")}, {of("max", "f32")}),
              ElementsAre("bf16"));
}

} // namespace
} // namespace tilefuzz::harness
