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
  /// The GPU's driver compiled the PTX, since there was no cubin that it could
  /// load. So neither the target's ptxas nor its options had any effect.
  bool usedDriverJit = false;
  double cpuSeconds = 0;
};

/// In seconds by the clock.
struct GpuDeadlines {
  /// For loading a kernel, which may include compiling it.
  double load = 120;
  /// For all its launches, which normally take microseconds.
  double run = 20;
};

/// Threads may share one, and then take turns.
class Device {
public:
  enum class Kind { Gpu, Emulator };

  /// For a GPU, throws EnvironmentError when there is none that works.
  explicit Device(Kind kind, GpuDeadlines deadlines = {});

  bool isGpu() const { return kind == Kind::Gpu; }
  /// `gpu` or `emulator`.
  std::string_view kindName() const { return isGpu() ? "gpu" : "emulator"; }
  /// Such as `NVIDIA H100 80GB HBM3`.
  const std::string &model() const { return modelName; }
  /// A GPU's compute capability.
  int arch() const { return gpuArch; }

  /// Launches once for each of `inputs`, and stops at the first failure. That
  /// is placed in `run` if a launch failed, and else in `load` or `driver-jit`.
  /// With `fuse`, the emulator fuses products into sums as an optimising ptxas
  /// may; a GPU ignores it. Throws Interrupted, and EnvironmentError, also for
  /// code of an architecture that the GPU cannot run.
  Execution run(const program::Artifact &artifact,
                const std::vector<program::Memory> &inputs, bool fuse = false);

private:
  Kind kind;
  GpuDeadlines deadlines;
  std::string modelName = "emulator";
  int gpuArch = 0;
  std::mutex turn;
  std::unique_ptr<Worker> worker;

  Reply start();
  void checkRuns(const program::Artifact &artifact) const;
  /// Gives the answer, unless it ends `execution` without one.
  std::optional<Reply> ask(llvm::json::Object request, double gpuSeconds,
                           Execution &execution);
  Failure failureOfSilence(const Reply &reply) const;
};

} // namespace tilefuzz::harness
