// The table of architectures, against the PTX ISA's rules for `.target`.

#include "harness/run/Architecture.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

TEST(Arch, ASuffixNarrowsTheGpusThatRunTheCode) {
  EXPECT_TRUE(Arch(120).runs(90));
  EXPECT_FALSE(Arch(89).runs(90));
  EXPECT_TRUE(Arch(90).runs(90, "a"));
  EXPECT_FALSE(Arch(100).runs(90, "a"));
  EXPECT_TRUE(Arch(103).runs(100, "f"));
  EXPECT_FALSE(Arch(120).runs(100, "f"));
}

TEST(Arch, OneThatTheTableLacksHasTheRowBeforeItAndItsOwnName) {
  Arch future = Arch::parse("sm_130");
  EXPECT_EQ(future.name(), "sm_130");
  EXPECT_EQ(future->number, 121);
  EXPECT_TRUE(future->hasClusters);
  EXPECT_FALSE(future->isEmulated);
  EXPECT_FALSE(Arch::parse("gfx942"));
}

} // namespace
} // namespace tilefuzz::harness
