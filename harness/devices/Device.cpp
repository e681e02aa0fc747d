// The supervisor's side of a device, which is also its watchdog.

#include "harness/devices/Device.h"

#include "harness/devices/Messages.h"
#include "harness/targets/Toolkit.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

/// The driver maps much memory that it never uses.
static constexpr int64_t gpuWorkerBytes = int64_t(32) << 30;
/// Only a backstop: the emulator's own step limit ends an endless kernel.
static constexpr Limits emulatorLimits{.cpuSeconds = 300, .wallSeconds = 3000};

Device::Device(Kind kind, GpuDeadlines deadlines)
    : kind(kind), deadlines(deadlines) {
  if (!isGpu())
    return;
  Reply hello = start();
  modelName = hello.text("name");
  gpuArch = program::parseArch(hello.text("arch")).value_or(0);
}

Reply Device::start() {
  // So that a kernel is loaded, and compiled, when the worker says it is; and
  // so that the driver does not keep every kernel on disk.
  Command command{
      {binaryDirectory() / "tilefuzz-device"},
      {{"CUDA_MODULE_LOADING", "EAGER"}, {"CUDA_CACHE_DISABLE", "1"}}};
  auto fresh = std::make_unique<Worker>(
      isGpu() ? "the GPU worker" : "the emulator's worker", command);
  Reply hello =
      fresh->greet(llvm::json::Object{{"device", llvm::StringRef(kindName())}});
  worker = std::move(fresh);
  return hello;
}

/// Plain `sm_90` code runs on every later GPU, `sm_100f` code on the later ones
/// of its generation, and `sm_90a` code on no other.
void Device::checkRuns(const program::Artifact &artifact) const {
  std::string target = ptxTarget(artifact);
  bool runs = gpuArch >= artifact.arch;
  if (target.ends_with('a'))
    runs = gpuArch == artifact.arch;
  else if (target.ends_with('f'))
    runs = runs && gpuArch / 10 == artifact.arch / 10;
  if (!runs)
    throw EnvironmentError(
        fmt::format("the GPU is sm_{0} and cannot run {1} code; compile with "
                    "--arch sm_{0}, "
                    "or pass --device emulator or --device none",
                    gpuArch, target));
}

Failure Device::failureOfSilence(const Reply &reply) const {
  Failure failure = failureOf(reply);
  if (!isGpu()) {
    // The emulator is ours, so its death says nothing about the target.
    failure.verdict = Verdict::Inconclusive;
    failure.message = "the emulator failed: " + failure.message;
  } else if (reply.end == Reply::End::OverTime && !reply.place.stage.empty()) {
    failure.message =
        reply.place.stage == "run"
            ? fmt::format("the kernel did not return in {:g} s", deadlines.run)
            : fmt::format("the driver did not load the kernel in {:g} s",
                          deadlines.load);
  } else if (reply.place.stage != "driver-jit") {
    worker->fail(fmt::format("did not answer ({})", reply.cause), reply);
  }
  return failure;
}

std::optional<Reply> Device::ask(llvm::json::Object request, double gpuSeconds,
                                 Execution &execution) {
  // A driver may spin on several threads, so only the clock counts.
  Limits gpuLimits{.cpuSeconds = std::numeric_limits<double>::infinity(),
                   .wallSeconds = gpuSeconds,
                   .memoryBytes = gpuWorkerBytes};
  Reply reply =
      worker->call(std::move(request), isGpu() ? gpuLimits : emulatorLimits);
  execution.cpuSeconds += reply.cpuSeconds;
  if (reply.end != Reply::End::Answered) {
    execution.failure = failureOfSilence(reply);
    // Killing the worker ends its context, and a running kernel with it.
    worker.reset();
    return std::nullopt;
  }
  if (auto verdict = program::verdictNamed(reply.text("verdict")))
    execution.failure = {*verdict, reply.place, reply.text("message"),
                         reply.log};
  return reply;
}

Execution Device::run(const program::Artifact &artifact,
                      const std::vector<program::Memory> &inputs, bool fuse) {
  if (isGpu())
    checkRuns(artifact);
  // Two requests, so that each has a deadline of its own.
  llvm::json::Object load{
      {"type", "load"}, {"artifact", artifact}, {"fuse", fuse}};
  llvm::json::Object launch{{"type", "run"},
                            {"inputs", encodeLaunches(inputs)}};
  Execution execution;
  std::unique_lock lock(turn);
  if (!worker)
    start();
  try {
    std::optional<Reply> reply =
        ask(std::move(load), deadlines.load, execution);
    if (execution.failure)
      return execution;
    execution.isApproximate = reply->message.getBoolean("approximate") == true;
    execution.usedDriverJit = reply->place.stage == "driver-jit";
    reply = ask(std::move(launch), deadlines.run, execution);
    if (!reply)
      return execution;
    auto outputs = decodeLaunches(reply->message.get("outputs"), inputs);
    if (!outputs)
      worker->fail("sent malformed outputs", *reply);
    execution.outputs = std::move(*outputs);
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
