// The CUDA driver API, loaded at run time so that tilefuzz starts without it.

#pragma once

#include <cuda.h>

#include <string>
#include <string_view>

// Where a name has several versions, the one that every driver from CUDA 11 on
// exports.
#define TILEFUZZ_DRIVER_FUNCTIONS(X)                                           \
  X(init, cuInit)                                                              \
  X(getErrorName, cuGetErrorName)                                              \
  X(deviceGetCount, cuDeviceGetCount)                                          \
  X(deviceGet, cuDeviceGet)                                                    \
  X(deviceGetName, cuDeviceGetName)                                            \
  X(deviceGetAttribute, cuDeviceGetAttribute)                                  \
  X(primaryCtxRetain, cuDevicePrimaryCtxRetain)                                \
  X(ctxSetCurrent, cuCtxSetCurrent)                                            \
  X(streamSynchronize, cuStreamSynchronize)                                    \
  X(moduleLoadDataEx, cuModuleLoadDataEx)                                      \
  X(moduleUnload, cuModuleUnload)                                              \
  X(moduleGetFunction, cuModuleGetFunction)                                    \
  X(funcSetAttribute, cuFuncSetAttribute)                                      \
  X(memGetInfo, cuMemGetInfo_v2)                                               \
  X(memAlloc, cuMemAlloc_v2)                                                   \
  X(memFree, cuMemFree_v2)                                                     \
  X(copyToDevice, cuMemcpyHtoD_v2)                                             \
  X(copyToHost, cuMemcpyDtoH_v2)                                               \
  X(launchKernel, cuLaunchKernel)

namespace tilefuzz::harness {

struct Driver {
  /// Throws EnvironmentError when there is no driver.
  Driver();

// NOLINTNEXTLINE(bugprone-macro-parentheses): `member` is a declarator.
#define TILEFUZZ_DECLARE(member, symbol) decltype(&(symbol)) member = nullptr;
  TILEFUZZ_DRIVER_FUNCTIONS(TILEFUZZ_DECLARE)
#undef TILEFUZZ_DECLARE

  /// Null before CUDA 12.4.
  CUresult (*funcGetParamInfo)(CUfunction, size_t, size_t *,
                               size_t *) = nullptr;
  /// Null before CUDA 11.8.
  decltype(&cuLaunchKernelEx) launchKernelEx = nullptr;
  /// Null before CUDA 12.0.
  decltype(&cuTensorMapEncodeTiled) tensorMapEncodeTiled = nullptr;

  /// Such as `CUDA_ERROR_ILLEGAL_ADDRESS`.
  std::string nameOf(CUresult result) const;
  /// Throws EnvironmentError, as "cannot `action`", unless it succeeded.
  void check(CUresult result, std::string_view action) const;
};

} // namespace tilefuzz::harness
