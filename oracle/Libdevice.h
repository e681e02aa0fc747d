// The errors of libdevice's functions, from which contracts start. They are
// those that the CUDA C++ Programming Guide states.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::oracle {

inline std::map<std::string, Approximation> libdeviceFunctions() {
  return {{"exp.f32", {.ulps = 2}},   {"exp.f64", {.ulps = 1}},
          {"exp2.f32", {.ulps = 2}},  {"exp2.f64", {.ulps = 1}},
          {"log.f32", {.ulps = 1}},   {"log.f64", {.ulps = 1}},
          {"rsqrt.f32", {.ulps = 2}}, {"rsqrt.f64", {.ulps = 1}},
          {"sin.f32", {.ulps = 2}},   {"sin.f64", {.ulps = 2}},
          {"cos.f32", {.ulps = 2}},   {"cos.f64", {.ulps = 2}},
          {"erf.f32", {.ulps = 2}},   {"erf.f64", {.ulps = 2}}};
}

/// `own`, and for every other function a libdevice that is built to flush f32
/// subnormals.
inline std::map<std::string, Approximation>
withFlushingLibdevice(std::map<std::string, Approximation> own) {
  std::map<std::string, Approximation> library = libdeviceFunctions();
  for (auto &[name, error] : library)
    error.flushesSubnormals = name.ends_with(".f32");
  own.merge(library);
  return own;
}

} // namespace tilefuzz::oracle
