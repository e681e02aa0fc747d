// Pallas's numerics contract, as its differences from Triton's.
//
// XLA compiles the IR with Triton's passes, so what those may do carries over:
// fusion, regrouped sums, tensor cores and the back end's casts. The grounds
// for the rest are in jax/_src/pallas/triton/lowering.py.

#include "harness/targets/pallas/Numerics.h"

#include "harness/targets/triton/Numerics.h"
#include "oracle/Libdevice.h"

namespace tilefuzz::harness::pallas {

std::optional<oracle::Contract> contractInXla(int arch) {
  std::optional<oracle::Contract> contract = triton::contractFor(arch);
  if (!contract)
    return std::nullopt;
  // Every function is a call of libdevice, `exp` too. XLA flushes subnormals
  // only under its flag xla_gpu_ftz.
  contract->functions = oracle::libdeviceFunctions();
  // `arith.divf`, which Triton makes div.full.
  contract->functions["div.f32"] = {.ulps = 2};
  // __nv_sqrtf is sqrt.approx unless libdevice is asked for precision.
  contract->functions["sqrt.f32"] = {.ulps = 2};
  // JAX leaves `maxNumImpreciseAcc` at 0, which keeps an fp8 dot off the
  // narrow accumulator of wgmma. It is widened, and summed as one in f16 is.
  if (arch == 90)
    for (const char *fp8 : {"f8e4m3", "f8e5m2"})
      contract->dots[fp8] = contract->dots["f16"];
  return contract;
}

std::optional<oracle::Contract> contractInTriton(int arch) {
  std::optional<oracle::Contract> contract = contractInXla(arch);
  if (contract)
    contract->functions = oracle::withFlushingLibdevice(
        {{"div.f32", {.ulps = 2}},
         {"sqrt.f32", {.ulps = 2, .flushesSubnormals = true}}});
  return contract;
}

} // namespace tilefuzz::harness::pallas
