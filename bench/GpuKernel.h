// An Artifact on the GPU, launched from this very process and with an
// allocation for each buffer. A sanitizer needs both: the device's worker keeps
// all buffers in one block, within which an overrun is a legal access.

#pragma once

#include "harness/devices/Driver.h"
#include "program/Artifact.h"

namespace tilefuzz::bench {

/// The first visible one. Every function here throws EnvironmentError.
struct Gpu : harness::Driver {
  Gpu();

  std::string model;
  int arch = 0;

  decltype(&cuEventCreate) eventCreate;
  decltype(&cuEventRecord) eventRecord;
  decltype(&cuEventElapsedTime) eventElapsedTime;
  decltype(&cuEventDestroy) eventDestroy;
};

class GpuKernel {
public:
  GpuKernel(const Gpu &gpu, const program::Artifact &artifact);
  GpuKernel(const GpuKernel &) = delete;
  GpuKernel &operator=(const GpuKernel &) = delete;
  ~GpuKernel();

  /// Launches it on `memory`, and gives what that then holds.
  program::Memory run(program::Memory memory);

  /// Repeats the last `run` with an event between each two launches, and gives
  /// the microseconds of each.
  std::vector<double> time(int launches);

private:
  const Gpu &gpu;
  const program::Artifact &artifact;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  /// One for each argument.
  std::vector<uint64_t> values;
  std::vector<void *> pointers;
  std::vector<CUdeviceptr> allocations;

  CUdeviceptr upload(const program::Bytes &bytes);
  void setArguments(const program::Memory &inputs);
  void freeBuffers();
  void launch();
};

} // namespace tilefuzz::bench
