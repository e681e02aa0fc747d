// The numerics contract of the in-tree compiler.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::harness {

inline oracle::Contract builtinContract(int arch) {
  oracle::Contract contract;
  contract.fusesMultiplyAdd = true;
  // libdevice's bounds, from the CUDA C++ Programming Guide.
  contract.functions = {{"exp.f32", {.ulps = 2}},   {"exp.f64", {.ulps = 1}},
                        {"exp2.f32", {.ulps = 2}},  {"exp2.f64", {.ulps = 1}},
                        {"log.f32", {.ulps = 1}},   {"log.f64", {.ulps = 1}},
                        {"rsqrt.f32", {.ulps = 2}}, {"rsqrt.f64", {.ulps = 1}},
                        {"sin.f32", {.ulps = 2}},   {"sin.f64", {.ulps = 2}},
                        {"cos.f32", {.ulps = 2}},   {"cos.f64", {.ulps = 2}},
                        {"erf.f32", {.ulps = 2}},   {"erf.f64", {.ulps = 2}}};
  oracle::BlockSum tensorCore =
      arch >= 90 ? oracle::BlockSum{.products = 16, .alignedBits = 25}
                 : oracle::BlockSum{.products = 8, .alignedBits = 24};
  contract.dots = {{"f16", tensorCore}, {"bf16", tensorCore}};
  return contract;
}

} // namespace tilefuzz::harness
