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
  EXPECT_FALSE(future->isMeasured);
  EXPECT_FALSE(Arch::parse("gfx942"));
}

TEST(Arch, TuringToBlackwellAreEmulatedAndOnlyHopperWasMeasured) {
  EXPECT_EQ(emulatedArchs(), "sm_75 to sm_121");
  for (Arch arch : {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}) {
    EXPECT_EQ(arch->number, arch.number());
    EXPECT_TRUE(arch->isEmulated) << arch.name();
    EXPECT_EQ(arch->isMeasured, arch == 90) << arch.name();
  }
}

TEST(Arch, BlackwellGetsNoAllowanceForTheNarrowFp8SumsOfAdaAndHopper) {
  for (Arch arch : {89, 90})
    EXPECT_EQ(arch.tensorCoreSums().at("f8e4m3").keptBits, 13);
  for (Arch arch : {100, 103, 110, 120, 121}) {
    oracle::BlockSum fp8 = arch.tensorCoreSums().at("f8e4m3");
    EXPECT_EQ(fp8.alignedBits, 25) << arch.name();
    EXPECT_EQ(fp8.keptBits, 23) << arch.name();
  }
}

TEST(Arch, WhatNoTensorCoreTakesGetsNoAllowance) {
  auto sums = Arch(75).tensorCoreSums();
  EXPECT_EQ(sums.at("f16"), (oracle::BlockSum{8, 24, 23}));
  EXPECT_FALSE(sums.contains("bf16"));
  EXPECT_FALSE(sums.contains("tf32"));
}

} // namespace
} // namespace tilefuzz::harness
