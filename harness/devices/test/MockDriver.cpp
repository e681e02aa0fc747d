// A stand-in for libcuda, so that the GPU worker is tested without a GPU. It
// knows only the kernel of DeviceTest.cpp, and its memory is the host's. Words
// in an image, such as `slow to load`, make it misbehave.

#include <cuda.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>

namespace {

int storeBytes = 1;
char storedValue = 7;
bool neverReturns = false;
/// As in the real driver, the error of a kernel stays until the process ends.
CUresult state = CUDA_SUCCESS;

char *hostAddress(CUdeviceptr address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): `cuMemAlloc` gave a pointer.
  return reinterpret_cast<char *>(address);
}

} // namespace

CUresult cuInit(unsigned) {
  return std::getenv("MOCK_GPU_IS_BROKEN") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}
CUresult cuGetErrorName(CUresult, const char **) { return CUDA_ERROR_UNKNOWN; }
CUresult cuDeviceGet(CUdevice *, int) { return state; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *, CUdevice) { return state; }
CUresult cuCtxSetCurrent(CUcontext) { return state; }
CUresult cuModuleUnload(CUmodule) { return state; }
CUresult cuModuleGetFunction(CUfunction *, CUmodule, const char *) {
  return state;
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) {
  return state;
}

CUresult cuStreamSynchronize(CUstream) {
  if (neverReturns)
    pause();
  return state;
}

/// Every kernel takes two addresses.
CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t *offset,
                            size_t *size) {
  *size = 8;
  *offset = 8 * index;
  return index < 2 ? state : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice) {
  std::strncpy(name, "Mock", length);
  return state;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  const char *chosen = std::getenv("MOCK_GPU_GENERATION");
  int generation = chosen ? std::stoi(chosen) : 9;
  *value =
      which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? generation : 0;
  return state;
}

CUresult cuModuleLoadDataEx(CUmodule *, const void *image, unsigned,
                            CUjit_option *, void **) {
  auto says = [&](const char *words) {
    return std::strstr(static_cast<const char *>(image), words) != nullptr;
  };
  if (says("too new"))
    return says(".entry") ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION
                          : CUDA_ERROR_INVALID_IMAGE;
  if (says("malformed"))
    return CUDA_ERROR_INVALID_PTX;
  if (says("slow to load"))
    sleep(1);
  storedValue = says("miscompiled") ? 8 : 7;
  neverReturns = says("never returns");
  storeBytes = says("st.global.u32") ? 4 : 1;
  return state;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  *address = reinterpret_cast<CUdeviceptr>(std::aligned_alloc(256, bytes));
  return state;
}

CUresult cuMemFree(CUdeviceptr address) {
  std::free(hostAddress(address));
  return state;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  std::memcpy(hostAddress(to), from, bytes);
  return state;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  std::memcpy(to, hostAddress(from), bytes);
  return state;
}

CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned,
                        unsigned, unsigned, unsigned, CUstream,
                        void **arguments, void **) {
  CUresult before = state;
  uint64_t address = *static_cast<uint64_t *>(arguments[0]) +
                     *static_cast<uint64_t *>(arguments[1]);
  if (address % storeBytes != 0)
    state = CUDA_ERROR_MISALIGNED_ADDRESS;
  else
    *hostAddress(address) = storedValue;
  return before;
}

/// Writes the size of the cluster in place of the 7.
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction,
                          void **arguments, void **) {
  if (config->numAttrs != 1 ||
      config->attrs->id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
    return CUDA_ERROR_INVALID_VALUE;
  *hostAddress(*static_cast<uint64_t *>(arguments[0])) =
      static_cast<char>(config->attrs->value.clusterDim.x);
  return state;
}
