// The in-tree compiler on each architecture, with the ptxas of this machine.

#include "compiler/Gpus.h"
#include "harness/run/Toolkit.h"
#include "harness/targets/Registry.h"
#include "harness/targets/builtin/Contract.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;

constexpr auto archs = std::to_array<Arch>(
    {70, 75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121});
/// Far beyond any ptxas.
constexpr Arch future = 990;

program::Program fieldCase(const std::string &name) {
  return program::parseFile("corpus/field/" + name + ".tile");
}

TEST(BuiltinTarget, AssemblesForEachArchitectureThatItsPtxasKnows) {
  Toolkit toolkit;
  ASSERT_TRUE(toolkit.knows(75));
  for (Arch arch : archs) {
    if (!toolkit.knows(arch.number()))
      continue;
    auto target = openTarget({.arch = arch});
    for (const char *name : {"masked-where-inf-dot", "fp8-widen-scale"}) {
      Compilation made = target->compile(fieldCase(name), {});
      ASSERT_FALSE(made.failure) << arch.name();
      EXPECT_THAT(made.artifact.ptx,
                  HasSubstr(".target " + arch.name() + "\n"));
      EXPECT_FALSE(made.artifact.cubin.empty()) << arch.name();
    }
  }
}

TEST(BuiltinTarget, TheCompilersTableAgreesWithTheTableOfArchitectures) {
  for (Arch arch : archs) {
    const compiler::Gpu &gpu = compiler::gpuOf(arch.number());
    EXPECT_EQ(gpu.sharedKiB, arch->sharedKiB) << arch.name();
    EXPECT_EQ(gpu.convertsFp8, arch->hasFp8) << arch.name();
    if (!arch->tensorCores)
      continue;
    oracle::Contract contract = builtinContract(arch);
    EXPECT_EQ(bool(gpu.bf16), contract.dots.contains("bf16")) << arch.name();
    EXPECT_EQ(bool(gpu.tf32), contract.dots.contains("tf32")) << arch.name();
  }
}

TEST(BuiltinTarget, OnlyOnAdaMayItsFp8SumsBeNarrow) {
  for (Arch arch : llvm::drop_begin(archs))
    EXPECT_EQ(builtinContract(arch).dots.at("f8e5m2").keptBits,
              arch == 89 ? 13 : 23)
        << arch.name();
}

TEST(BuiltinTarget, LeavesAGpuThatItsPtxasLacksToTheDriver) {
  auto target = openTarget({.arch = future, .onGpu = true});
  EXPECT_THAT(target->info().notices,
              testing::ElementsAre(HasSubstr("does not know sm_990")));
  Compilation made = target->compile(fieldCase("fp8-widen-scale"), {});
  ASSERT_FALSE(made.failure);
  EXPECT_EQ(made.artifact.arch, future.number());
  EXPECT_TRUE(made.artifact.cubin.empty());
}

TEST(BuiltinTarget, WithoutSuchAGpuThatArchitectureIsAnError) {
  EXPECT_THAT([] { openTarget({.arch = future}); },
              testing::ThrowsMessage<EnvironmentError>(
                  HasSubstr("does not know sm_990")));
}

} // namespace
} // namespace tilefuzz::harness
