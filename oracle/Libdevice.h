// The errors of libdevice's functions, from which contracts start. They are
// those that the CUDA C++ Programming Guide states.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::oracle {

inline std::map<std::string, Approximation> libdeviceFunctions() {
  struct Row {
    std::string name;
    /// In ulps.
    double f32, f64;
  };
  static const std::vector<Row> rows = {
      {"exp", 2, 1},   {"exp2", 2, 1}, {"expm1", 1, 1}, {"log", 1, 1},
      {"log1p", 1, 1}, {"log2", 1, 1}, {"log10", 2, 1}, {"rsqrt", 2, 1},
      {"sin", 2, 2},   {"cos", 2, 2},  {"tan", 4, 2},   {"asin", 2, 2},
      {"acos", 2, 2},  {"atan", 2, 2}, {"atan2", 3, 2}, {"sinh", 3, 2},
      {"cosh", 2, 1},  {"tanh", 2, 1}, {"asinh", 3, 3}, {"acosh", 4, 3},
      {"atanh", 3, 2}, {"erf", 2, 2},  {"erfc", 4, 5},  {"pow", 4, 2},
      {"fmod", 0, 0}};
  // The intrinsics __expf, __logf, __log2f and __fdividef.
  std::map<std::string, Approximation> functions = {
      {"fast_exp.f32", {.ulps = 2, .ulpsPerUnit = 1.25}},
      {"fast_log.f32", {.ulps = 3, .absolute = 0x1p-21}},
      {"fast_log2.f32", {.ulps = 2, .absolute = 0x1p-22}},
      {"fast_div.f32", {.ulps = 2, .flushesReciprocal = true}}};
  for (const Row &row : rows) {
    functions[row.name + ".f32"] = {.ulps = row.f32};
    functions[row.name + ".f64"] = {.ulps = row.f64};
  }
  return functions;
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
