// Loads libcuda.

#include "harness/devices/Driver.h"

#include "program/Error.h"

#include <fmt/format.h>

#include <dlfcn.h>

namespace tilefuzz::harness {

template <typename Function>
static bool bind(void *library, const char *symbol, Function &function) {
  function = reinterpret_cast<Function>(dlsym(library, symbol));
  return function != nullptr;
}

Driver::Driver() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library)
    throw EnvironmentError(
        fmt::format("the NVIDIA driver is not installed ({})", dlerror()),
        EnvironmentError::Cause::NoDriver);
#define TILEFUZZ_BIND(member, symbol)                                          \
  if (!bind(library, #symbol, member))                                         \
    throw EnvironmentError("the NVIDIA driver lacks " #symbol "; update it");
  TILEFUZZ_DRIVER_FUNCTIONS(TILEFUZZ_BIND)
#undef TILEFUZZ_BIND
  bind(library, "cuFuncGetParamInfo", funcGetParamInfo);
  bind(library, "cuLaunchKernelEx", launchKernelEx);
  bind(library, "cuTensorMapEncodeTiled", tensorMapEncodeTiled);
}

std::string Driver::nameOf(CUresult result) const {
  const char *name = nullptr;
  if (getErrorName(result, &name) == CUDA_SUCCESS && name)
    return name;
  return fmt::format("CUDA error {}", static_cast<int>(result));
}

void Driver::check(CUresult result, std::string_view action) const {
  using Cause = EnvironmentError::Cause;
  if (result != CUDA_SUCCESS)
    throw EnvironmentError(fmt::format("cannot {}: {}", action, nameOf(result)),
                           result == CUDA_ERROR_NO_DEVICE ? Cause::NoGpu
                           : result == CUDA_ERROR_STUB_LIBRARY
                               ? Cause::StubDriver
                               : Cause::Other);
}

} // namespace tilefuzz::harness
