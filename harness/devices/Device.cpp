// The supervisor's side of a device, which is also its watchdog.

#include "harness/devices/Device.h"

#include "harness/devices/Messages.h"
#include "program/ArtifactJson.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

/// Kernels here run for microseconds. Killing the worker ends its context, and
/// the kernel with it. The driver maps much memory that it never uses.
static constexpr Limits gpuLimits{
    .cpuSeconds = 20, .wallSeconds = 20, .memoryBytes = int64_t(32) << 30};
/// Only a backstop: the emulator's own step limit ends an endless kernel.
static constexpr Limits emulatorLimits{.cpuSeconds = 300, .wallSeconds = 3000};

Device::Device(Kind kind) : kind(kind) {
  if (!isGpu())
    return;
  Reply hello = start();
  modelName = hello.text("name");
  gpuArch = program::parseArch(hello.text("arch")).value_or(0);
}

Reply Device::start() {
  auto fresh = std::make_unique<Worker>(
      isGpu() ? "the GPU worker" : "the emulator's worker",
      Command{{binaryDirectory() / "tilefuzz-device"}});
  Reply hello =
      fresh->greet(llvm::json::Object{{"device", llvm::StringRef(kindName())}});
  worker = std::move(fresh);
  return hello;
}

Failure Device::failureOfSilence(const Reply &reply) const {
  Failure failure = failureOf(reply);
  if (isGpu() && reply.end == Reply::End::OverTime) {
    failure.message = fmt::format("the kernel did not return in {:g} s",
                                  gpuLimits.wallSeconds);
  } else if (!isGpu()) {
    // The emulator is ours, so its death says nothing about the target.
    failure.verdict = Verdict::Inconclusive;
    failure.message = "the emulator failed: " + failure.message;
  } else if (reply.place.stage != "driver-jit") {
    worker->fail(fmt::format("died ({})", reply.cause), reply);
  }
  return failure;
}

Execution Device::run(const program::Artifact &artifact,
                      const std::vector<program::Memory> &inputs, bool fuse) {
  llvm::json::Object request{{"type", "run"},
                             {"artifact", artifact},
                             {"inputs", encodeLaunches(inputs)},
                             {"fuse", fuse}};
  std::unique_lock lock(turn);
  if (!worker)
    start();
  Execution execution;
  try {
    Reply reply =
        worker->call(std::move(request), isGpu() ? gpuLimits : emulatorLimits);
    execution.cpuSeconds = reply.cpuSeconds;
    if (reply.end != Reply::End::Answered) {
      execution.failure = failureOfSilence(reply);
      worker.reset();
      return execution;
    }
    auto outputs = decodeLaunches(reply.message.get("outputs"), inputs);
    if (!outputs)
      worker->fail("sent malformed outputs", reply);
    execution.outputs = std::move(*outputs);
    execution.isApproximate = reply.message.getBoolean("approximate") == true;
    if (auto verdict = program::verdictNamed(reply.text("verdict")))
      execution.failure = {*verdict, reply.place, reply.text("message"),
                           reply.log};
  } catch (...) {
    worker.reset();
    throw;
  }
  // An illegal access leaves a CUDA context unusable.
  if (isGpu() && execution.failure && isFinding(execution.failure->verdict))
    worker.reset();
  return execution;
}

} // namespace tilefuzz::harness
