// A target paired with a device: it takes a program to a verdict.

#pragma once

#include "harness/targets/Target.h"
#include "harness/triage/Trial.h"

namespace tilefuzz::harness {

/// What the user asked for.
struct RigChoice {
  /// An `arch` of 0 means the GPU's, or sm_90 without one.
  TargetChoice target = {.arch = 0};
  /// `auto`, `gpu`, `emulator` or `none`.
  std::string device = "auto";
  CompileOptions compile;
};

/// The device for `choice`, or null for `none`. `auto` takes a GPU that works
/// and has the architecture `arch`, if that is given, and else the emulator.
/// Adds to `notices` what the user would not expect. Throws EnvironmentError.
std::shared_ptr<Device> openDevice(std::string_view choice, int arch,
                                   std::vector<std::string> &notices);

/// The contract to judge by: the target's, unless the code runs on a GPU whose
/// arithmetic has not been checked against that.
oracle::Contract contractOn(const Device *device, int arch,
                            const oracle::Contract &stated);

/// Serves one thread.
class Rig {
public:
  /// Throws InputError and EnvironmentError.
  explicit Rig(const RigChoice &choice);
  Rig(const RigChoice &choice, std::unique_ptr<Target> target,
      std::shared_ptr<Device> device);

  /// For another thread: it has its own workers, but shares a GPU.
  Rig clone() const;
  /// A clone that runs on the emulator.
  Rig cloneOnEmulator() const;
  /// The same device and architecture for another target, without planted
  /// faults.
  Rig withTarget(const std::string &spec) const;

  /// Throws EnvironmentError, Interrupted, and InputError past the oracle's
  /// limit on work.
  Trial run(const program::Program &program);

  /// The next run gets a compiler worker that has compiled nothing.
  void refresh() { compiler->refresh(); }

  Target &target() const { return *compiler; }
  bool isOnGpu() const { return device && device->isGpu(); }
  bool isOnEmulator() const { return device && !device->isGpu(); }
  oracle::Contract contract() const;
  reports::Setup setup() const;
  /// The compile deadline in CPU seconds.
  double timeout() const;

  CompileOptions &options() { return choice.compile; }
  /// For the user, one line each.
  const std::vector<std::string> &notices() const { return remarks; }

private:
  RigChoice choice;
  std::vector<std::string> remarks;
  std::unique_ptr<Target> compiler;
  std::shared_ptr<Device> device;
};

/// Whether the trial left the GPU in a state that must not be provoked again:
/// an illegal access, or a kernel that did not return.
bool harmedGpu(const Rig &rig, const Trial &trial);

/// Whether a compiler may need far longer than usual for no other reason than
/// the program's size: compilers unroll each op over a thread's elements.
bool isLarge(const program::Program &program);

} // namespace tilefuzz::harness
