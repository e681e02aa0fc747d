// The numerics contract of the in-tree compiler.

#pragma once

#include "oracle/Libdevice.h"

namespace tilefuzz::harness {

inline oracle::Contract builtinContract(int arch) {
  oracle::Contract contract;
  // PTX ISA, mul and add: ptxas may fuse those that name no rounding.
  contract.fusesMultiplyAdd = true;
  // docs/compiler.md: these functions are libdevice's, and keep subnormals.
  contract.functions = oracle::libdeviceFunctions();
  // PTX ISA, mma: the order and the rounding of the sum are unspecified. These
  // are the sums that were measured.
  oracle::BlockSum tensorCore =
      arch >= 90 ? oracle::BlockSum{.products = 16, .alignedBits = 25}
                 : oracle::BlockSum{.products = 8, .alignedBits = 24};
  oracle::BlockSum halfBlocks = tensorCore;
  halfBlocks.products /= 2;
  // sm_80 widens fp8 to f16. So does ptxas for sm_90, but it then adds the
  // accumulator by itself: one more rounding, which shorter blocks allow for.
  oracle::BlockSum fp8 = arch == 89   ? oracle::BlockSum{16, 13, 13}
                         : arch == 90 ? halfBlocks
                                      : tensorCore;
  contract.dots = {{"f16", tensorCore},
                   {"bf16", tensorCore},
                   {"tf32", halfBlocks},
                   {"f8e4m3", fp8},
                   {"f8e5m2", fp8}};
  return contract;
}

} // namespace tilefuzz::harness
