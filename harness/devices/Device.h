// Runs Artifacts on the GPU or the emulator, in a worker process.

#pragma once

#include "harness/workers/Failure.h"
#include "program/Artifact.h"

#include <mutex>

namespace tilefuzz::harness {

struct Execution {
  /// Of the launch after the last of `outputs`. An emulator that cannot run the
  /// kernel gives `inconclusive`.
  std::optional<Failure> failure;
  /// The memory after each launch that ended.
  std::vector<program::Memory> outputs;
  /// The emulator's note that a GPU may differ from it in the last bits.
  bool isApproximate = false;
  double cpuSeconds = 0;
};

/// Threads may share one, and then take turns.
class Device {
public:
  enum class Kind { Gpu, Emulator };

  /// For a GPU, throws EnvironmentError when there is none that works.
  explicit Device(Kind kind);

  bool isGpu() const { return kind == Kind::Gpu; }
  /// `gpu` or `emulator`.
  std::string_view kindName() const { return isGpu() ? "gpu" : "emulator"; }
  /// Such as `NVIDIA H100 80GB HBM3`.
  const std::string &model() const { return modelName; }
  /// A GPU's compute capability.
  int arch() const { return gpuArch; }

  /// Launches once for each of `inputs`, and stops at the first failure. With
  /// `fuse`, the emulator fuses products into sums as an optimising ptxas may;
  /// a GPU ignores it. Throws EnvironmentError and Interrupted.
  Execution run(const program::Artifact &artifact,
                const std::vector<program::Memory> &inputs, bool fuse = false);

private:
  Kind kind;
  std::string modelName = "emulator";
  int gpuArch = 0;
  std::mutex turn;
  std::unique_ptr<Worker> worker;

  Reply start();
  Failure failureOfSilence(const Reply &reply) const;
};

} // namespace tilefuzz::harness
