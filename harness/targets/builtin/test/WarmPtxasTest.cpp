// Forks of a stopped ptxas, against ordinary runs of it.

#include "harness/targets/builtin/WarmPtxas.h"

#include "harness/run/Toolkit.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

program::Artifact kernelThatStores(std::string_view value, int arch = 90) {
  return {.ptx = fmt::format(".version 8.1\n.target sm_{}\n.address_size 64\n"
                             ".visible .entry k(.param .u64 out) {{\n"
                             ".reg .b64 %p; ld.param.u64 %p, [out];\n"
                             "st.global.u32 [%p], {}; ret; }}\n",
                             arch, value),
          .arch = arch};
}

TEST(WarmPtxas, EachKernelGetsTheCubinOfAnOrdinaryRun) {
  Toolkit toolkit;
  WarmPtxas warm(toolkit.ptxas(), "sm_90");
  for (const char *value : {"1", "2", "1"}) {
    program::Artifact forked = kernelThatStores(value), plain = forked;
    ASSERT_TRUE(warm.assemble(forked));
    ASSERT_FALSE(toolkit.assemble(plain, /*optimize=*/true));
    EXPECT_EQ(forked.cubin, plain.cubin);
  }
  EXPECT_GT(warm.cpuSeconds(), 0);
}

TEST(WarmPtxas, BadPtxGetsNoCubinAndDoesNotSpoilTheNext) {
  WarmPtxas warm(Toolkit().ptxas(), "sm_90");
  program::Artifact good = kernelThatStores("1"), bad = kernelThatStores("%x");
  EXPECT_TRUE(warm.assemble(good));
  EXPECT_FALSE(warm.assemble(bad));
  EXPECT_TRUE(bad.cubin.empty());
  EXPECT_TRUE(warm.assemble(good));
}

TEST(WarmPtxas, AnotherArchitectureIsLeftToAnOrdinaryRun) {
  program::Artifact older = kernelThatStores("1", 80);
  EXPECT_FALSE(WarmPtxas(Toolkit().ptxas(), "sm_90").assemble(older));
}

TEST(WarmPtxas, AScriptOrAProgramThatNeverStopsIsLeftToAnOrdinaryRun) {
  ScratchDirectory scratch;
  std::filesystem::path script = scratch.path() / "ptxas";
  writeFile(script, fmt::format("#!/bin/sh\nexec '{}' \"$@\"\n",
                                Toolkit().ptxas().string()));
  permissions(script, std::filesystem::perms::owner_all);
  program::Artifact artifact = kernelThatStores("1");
  EXPECT_FALSE(WarmPtxas(script, "sm_90").assemble(artifact));
  EXPECT_FALSE(WarmPtxas("/bin/true", "sm_90").assemble(artifact));
}

} // namespace
} // namespace tilefuzz::harness
