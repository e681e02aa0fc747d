// The numerics contract of the in-tree compiler.

#pragma once

#include "oracle/Libdevice.h"

namespace tilefuzz::harness {

inline oracle::Contract builtinContract(int arch) {
  oracle::Contract contract;
  contract.fusesMultiplyAdd = true;
  contract.functions = oracle::libdeviceFunctions();
  oracle::BlockSum tensorCore =
      arch >= 90 ? oracle::BlockSum{.products = 16, .alignedBits = 25}
                 : oracle::BlockSum{.products = 8, .alignedBits = 24};
  contract.dots = {{"f16", tensorCore}, {"bf16", tensorCore}};
  return contract;
}

} // namespace tilefuzz::harness
