// Drives the GPU through the driver API.

#include "bench/GpuKernel.h"

#include "program/Error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <utility>

namespace tilefuzz::bench {

using Kind = program::Argument::Kind;

template <typename Function>
static void bindEventCall(const char *symbol, Function &function) {
  function = reinterpret_cast<Function>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol));
  if (!function)
    throw EnvironmentError(fmt::format("the NVIDIA driver lacks {}", symbol));
}

Gpu::Gpu() {
  bindEventCall("cuEventCreate", eventCreate);
  bindEventCall("cuEventRecord", eventRecord);
  bindEventCall("cuEventElapsedTime", eventElapsedTime);
  bindEventCall("cuEventDestroy_v2", eventDestroy);
  check(init(0), "find a GPU");
  CUdevice device = 0;
  check(deviceGet(&device, 0), "find a GPU");
  CUcontext context = nullptr;
  check(primaryCtxRetain(&context, device), "open the GPU");
  check(ctxSetCurrent(context), "open the GPU");
  std::array<char, 256> name = {};
  check(deviceGetName(name.data(), name.size() - 1, device), "query the GPU");
  model = name.data();
  for (CUdevice_attribute digit :
       {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR}) {
    int value = 0;
    check(deviceGetAttribute(&value, digit, device), "query the GPU");
    arch = 10 * arch + value;
  }
}

GpuKernel::GpuKernel(const Gpu &gpu, const program::Artifact &artifact)
    : gpu(gpu), artifact(artifact), values(artifact.arguments.size()) {
  if (artifact.cubin.empty() || artifact.cluster != 1)
    throw InputError("the artifact must have a cubin, and no clusters");
  gpu.check(
      gpu.moduleLoadDataEx(&module, artifact.cubin.data(), 0, nullptr, nullptr),
      "load the cubin");
  gpu.check(gpu.moduleGetFunction(&function, module, artifact.entry.c_str()),
            "find the artifact's entry point");
  gpu.check(gpu.funcSetAttribute(
                function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                static_cast<int>(artifact.sharedBytes)),
            "give the kernel its shared memory");
  for (uint64_t &value : values)
    pointers.push_back(&value);
}

void GpuKernel::setArguments(const program::Memory &inputs) {
  freeBuffers();
  std::ranges::fill(values, 0);
  for (size_t index = 0; index < values.size(); ++index) {
    const program::Argument &argument = artifact.arguments[index];
    if (argument.kind == Kind::TensorMap)
      throw InputError(
          "a kernel that takes a tensor map cannot be launched here");
    if (argument.kind == Kind::Buffer)
      values[index] = upload(inputs.at(argument.parameter)) + argument.offset;
    else if (argument.kind == Kind::Scalar)
      std::memcpy(
          &values[index], inputs.at(argument.parameter).data(),
          std::min(inputs[argument.parameter].size(), sizeof(uint64_t)));
    else
      values[index] = argument.bytes > 0
                          ? upload(program::Bytes(argument.bytes))
                          : argument.value;
  }
}

void GpuKernel::freeBuffers() {
  for (CUdeviceptr allocation : std::exchange(allocations, {}))
    gpu.memFree(allocation);
}

GpuKernel::~GpuKernel() {
  freeBuffers();
  gpu.moduleUnload(module);
}

CUdeviceptr GpuKernel::upload(const program::Bytes &bytes) {
  CUdeviceptr address = 0;
  gpu.check(gpu.memAlloc(&address, bytes.size()), "allocate GPU memory");
  allocations.push_back(address);
  gpu.check(gpu.copyToDevice(address, bytes.data(), bytes.size()),
            "copy to the GPU");
  return address;
}

void GpuKernel::launch() {
  auto [x, y, z] = artifact.grid;
  gpu.check(gpu.launchKernel(function, x, y, z, artifact.threads, 1, 1,
                             artifact.sharedBytes, nullptr, pointers.data(),
                             nullptr),
            "launch the kernel");
}

program::Memory GpuKernel::run(program::Memory memory) {
  setArguments(memory);
  launch();
  gpu.check(gpu.streamSynchronize(nullptr), "run the kernel");
  for (size_t index = 0; index < values.size(); ++index)
    if (artifact.arguments[index].kind == Kind::Buffer) {
      program::Bytes &bytes = memory.at(artifact.arguments[index].parameter);
      gpu.check(gpu.copyToHost(bytes.data(), values[index], bytes.size()),
                "copy from the GPU");
    }
  return memory;
}

std::vector<double> GpuKernel::time(int launches) {
  std::vector<CUevent> events(launches + 1);
  for (CUevent &event : events)
    gpu.check(gpu.eventCreate(&event, CU_EVENT_DEFAULT), "make an event");
  // The launch before the first event keeps the GPU from waiting for the host.
  for (CUevent event : events) {
    launch();
    gpu.check(gpu.eventRecord(event, nullptr), "record an event");
  }
  gpu.check(gpu.streamSynchronize(nullptr), "run the kernel");
  std::vector<double> times;
  for (int index = 0; index < launches; ++index) {
    float milliseconds = 0;
    gpu.check(
        gpu.eventElapsedTime(&milliseconds, events[index], events[index + 1]),
        "read an event");
    times.push_back(1000.0 * milliseconds);
  }
  for (CUevent event : events)
    gpu.eventDestroy(event);
  return times;
}

} // namespace tilefuzz::bench
