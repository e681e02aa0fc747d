// A stand-in for libcuda, so that the GPU worker is tested without a GPU. It
// knows only the kernel of DeviceTest.cpp, and its memory is the host's. Words
// in an image, such as `slow to load`, make it misbehave. So does the
// environment:
//
//   MOCK_GPUS            a letter for each GPU, which is its model
//   MOCK_GPU_GENERATION  the major compute capability
//   MOCK_GPU_LAUNCHES    a file that gets the GPU's index at each launch
//   MOCK_GPU_TROUBLE     `faults`, `hangs`, `garbles`, `full` or
//                        `crowded`, for the last GPU

#include <cuda.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <unistd.h>
#include <utility>

namespace {

int storeBytes = 1;
char storedValue = 7;
bool neverReturns = false;
bool needsMuchMemory = false;
bool leaksTensorMemory = false;
CUdevice current = 0;
/// As in the real driver, the error of a kernel stays until the process ends.
CUresult state = CUDA_SUCCESS;

std::string variable(const char *name, const char *otherwise = "") {
  const char *value = std::getenv(name);
  return value ? value : otherwise;
}

std::string models() { return variable("MOCK_GPUS", "A"); }

bool hasTrouble(const char *kind) {
  return size_t(current) + 1 == models().size() &&
         variable("MOCK_GPU_TROUBLE") == kind;
}

char *hostAddress(CUdeviceptr address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): `cuMemAlloc` gave a pointer.
  return reinterpret_cast<char *>(address);
}

} // namespace

CUresult cuInit(unsigned) {
  return std::getenv("MOCK_GPU_IS_BROKEN") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}
CUresult cuGetErrorName(CUresult, const char **) { return CUDA_ERROR_UNKNOWN; }
CUresult cuCtxSetCurrent(CUcontext) { return state; }
CUresult cuModuleUnload(CUmodule) { return state; }
CUresult cuModuleGetFunction(CUfunction *, CUmodule, const char *) {
  return state;
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) {
  return state;
}

CUresult cuDeviceGetCount(int *count) {
  *count = static_cast<int>(models().size());
  return state;
}

CUresult cuDeviceGet(CUdevice *device, int index) {
  *device = index;
  return size_t(index) < models().size() ? state : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *, CUdevice device) {
  current = device;
  return state;
}

CUresult cuStreamSynchronize(CUstream) {
  if (neverReturns || hasTrouble("hangs"))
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

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  std::strncpy(name, (std::string("Mock ") + models()[device]).c_str(), length);
  return state;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  int generation = std::stoi(variable("MOCK_GPU_GENERATION", "9"));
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
  storedValue = says("miscompiled") || hasTrouble("garbles") ? 8 : 7;
  neverReturns = says("never returns");
  needsMuchMemory = says("needs much memory");
  leaksTensorMemory = says("leaks tensor memory");
  storeBytes = says("st.global.u32") ? 4 : 1;
  return state;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  *total = size_t(1024) << 20;
  *free = size_t(hasTrouble("crowded") ? 24 : 1000) << 20;
  return state;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  if (hasTrouble("full"))
    return CUDA_ERROR_OUT_OF_MEMORY;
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
  if (const char *log = std::getenv("MOCK_GPU_LAUNCHES"))
    std::ofstream(log, std::ios::app) << current;
  if (needsMuchMemory || hasTrouble("crowded"))
    return CUDA_ERROR_OUT_OF_MEMORY;
  if (hasTrouble("faults"))
    return std::exchange(state, CUDA_ERROR_LAUNCH_FAILED);
  CUresult before = state;
  uint64_t address = *static_cast<uint64_t *>(arguments[0]) +
                     *static_cast<uint64_t *>(arguments[1]);
  if (address % storeBytes != 0)
    state = CUDA_ERROR_MISALIGNED_ADDRESS;
  else
    *hostAddress(address) = storedValue;
  if (leaksTensorMemory)
    state = static_cast<CUresult>(721);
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
