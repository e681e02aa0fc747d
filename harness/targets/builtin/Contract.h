// The numerics contract of the in-tree compiler.

#pragma once

#include "harness/run/Architecture.h"
#include "oracle/Libdevice.h"

namespace tilefuzz::harness {

inline oracle::Contract builtinContract(Arch arch) {
  oracle::Contract contract;
  // PTX ISA, mul and add: ptxas may fuse those that name no rounding.
  contract.fusesMultiplyAdd = true;
  // docs/compiler.md: these functions are libdevice's, and keep subnormals.
  contract.functions = oracle::libdeviceFunctions();
  contract.dots = arch.tensorCoreSums();
  // The compiler uses the tensor cores through `mma.sync` alone.
  if (const TensorCores *cores = arch->tensorCores)
    contract.dots["f8e4m3"] = contract.dots["f8e5m2"] = cores->fp8ByMma;
  return contract;
}

} // namespace tilefuzz::harness
