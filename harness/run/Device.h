// Runs Artifacts on the GPU or the emulator, in a worker process.

#pragma once

#include "harness/run/Architecture.h"
#include "harness/run/Execution.h"

#include <mutex>
#include <thread>

namespace tilefuzz::harness {

/// In seconds by the clock.
struct GpuDeadlines {
  /// For loading a kernel, which may include compiling it.
  double load = 120;
  /// For all its launches, which normally take microseconds.
  double run = 20;
};

/// A GPU device is every visible GPU of the first one's model, each with a
/// worker that starts when it is first needed. Threads may share a device: they
/// are dealt to its workers in rotation, and take turns where they meet.
class Device {
public:
  enum class Kind { Gpu, Emulator };

  /// For a GPU, throws EnvironmentError when there is none that works.
  explicit Device(Kind kind, GpuDeadlines deadlines = {});
  ~Device();

  bool isGpu() const { return kind == Kind::Gpu; }
  /// `gpu` or `emulator`.
  std::string_view kindName() const { return isGpu() ? "gpu" : "emulator"; }
  /// Such as `NVIDIA H100 80GB HBM3`.
  const std::string &model() const { return modelName; }
  /// Of a GPU.
  Arch arch() const { return gpuArch; }
  /// For the user, one line each: which of several GPUs are used.
  const std::vector<std::string> &notices() const { return remarks; }

  /// Launches once for each of `inputs`, and stops at the first failure. That
  /// is placed in `run` if a launch failed, and else in `load` or `driver-jit`.
  /// With `fuse`, the emulator fuses products into sums as an optimising ptxas
  /// may; a GPU ignores it. Throws Interrupted, and EnvironmentError, also for
  /// code of an architecture that the GPU cannot run, and for a failure on a
  /// GPU that then fails a trivial kernel too.
  Execution run(const program::Artifact &artifact,
                const std::vector<program::Memory> &inputs, bool fuse = false);

  /// For a GPU on which another process has failed. Throws EnvironmentError if
  /// it fails even a trivial kernel.
  void checkWorks();

private:
  class Unit;

  Kind kind;
  std::string modelName = "emulator";
  Arch gpuArch;
  std::vector<std::string> remarks;
  std::vector<std::unique_ptr<Unit>> units;
  std::mutex dealing;
  std::map<std::thread::id, Unit *> unitsByThread;

  void addOtherGpus(const Reply &hello, GpuDeadlines deadlines);
  Unit &unitOfThisThread();
  void checkRuns(const program::Artifact &artifact) const;
};

} // namespace tilefuzz::harness
