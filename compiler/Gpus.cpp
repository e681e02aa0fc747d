// The rows come from the PTX ISA and the CUDA C++ Programming Guide.

#include "compiler/Gpus.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace tilefuzz::compiler {

static constexpr MmaForm none, full{16, 32}, half{16, 16}, quarter{8, 16};

// clang-format off
static constexpr auto gpus = std::to_array<Gpu>({
    //             mma.sync                         ldmatrix     conversions
    //    PTX KiB  f16   bf16  tf32  i8       fp8         cp.async bf16 fp8
    {70,  60, 96},
    {75,  63, 64,  half, none, none, quarter, none, true},
    {80,  70, 163, full, full, full, full,    none, true, true, true},
    {86,  71, 99,  full, full, full, full,    none, true, true, true},
    {87,  74, 163, full, full, full, full,    none, true, true, true},
    {88,  90, 99,  full, full, full, full,    none, true, true, true},
    {89,  78, 99,  full, full, full, full,    full, true, true, true, true},
    {90,  78, 227, full, full, full, full,    full, true, true, true, true},
    {100, 86, 227, full, full, full, full,    full, true, true, true, true},
    {103, 88, 227, full, full, full, full,    full, true, true, true, true},
    {110, 90, 227, full, full, full, full,    full, true, true, true, true},
    {120, 87, 99,  full, full, full, full,    full, true, true, true, true},
    {121, 88, 99,  full, full, full, full,    full, true, true, true, true},
});
// clang-format on

static_assert(gpus.front().arch == oldestArch &&
              std::ranges::max(gpus, {}, &Gpu::ptx).ptx == newestPtx);

const Gpu &gpuOf(int arch) {
  assert(arch >= oldestArch);
  return *(std::ranges::upper_bound(gpus, arch, {}, &Gpu::arch) - 1);
}

/// The version is no later than the code needs, so that older drivers read it.
PtxTarget ptxTargetFor(int arch, int ptxVersion) {
  const Gpu *named = &gpuOf(arch);
  while (named->ptx > ptxVersion && named != &gpus.front())
    --named;
  return {named->arch, std::max(named->ptx, std::min(ptxVersion, fp8MmaPtx))};
}

} // namespace tilefuzz::compiler
