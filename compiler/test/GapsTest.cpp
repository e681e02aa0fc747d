// The ops that the in-tree compiler declares unsupported.

#include "compiler/Gaps.h"

#include "program/Text.h"

#include <gtest/gtest.h>

namespace tilefuzz::compiler {
namespace {

TEST(Gaps, ADeclaredOpIsFoundInsideARegionAndNamed) {
  program::Program nested = program::parse(R"(tile 1
buffer out : f32[1]
on = const 1 : i1
if on {
  x = const 1 : f32
  y = erf x
  store out, y
}
)");
  EXPECT_EQ(findGap(nested, Gap{"erf", "not yet"}), "erf: not yet");
  EXPECT_EQ(findGap(nested, Gap{"sin", "not yet"}), std::nullopt);
}

} // namespace
} // namespace tilefuzz::compiler
