// The supervisor's side of a device, which is also its watchdog.

#include "harness/run/Device.h"

#include "harness/run/Toolkit.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {

using program::Verdict;

/// The driver maps much memory that it never uses.
static constexpr int64_t gpuWorkerBytes = int64_t(32) << 30;
/// Only a backstop: the emulator's own step limit ends an endless kernel.
static constexpr Limits emulatorLimits{.cpuSeconds = 300, .wallSeconds = 3000};

/// Writes a 7 at an offset into a buffer, on any GPU from sm_70 on.
static program::Artifact trivialKernel() {
  return {.ptx = R"(.version 6.0
.target sm_70
.address_size 64
.visible .entry trivial(.param .u64 buffer, .param .u64 offset) {
  .reg .b64 %p, %o;
  ld.param.u64 %p, [buffer];
  ld.param.u64 %o, [offset];
  add.s64 %p, %p, %o;
  st.global.u8 [%p], 7;
  ret;
}
)",
          .entry = "trivial",
          .arch = 70,
          .arguments = {{program::Argument::Kind::Buffer, 0},
                        {program::Argument::Kind::Scalar, 1}}};
}

namespace {

struct Request {
  llvm::json::Object fields;
  std::string attachment;
};

/// The attachment holds the PTX, and then the cubin.
Request requestToLoad(program::Artifact artifact, bool fuse) {
  size_t ptxBytes = artifact.ptx.size();
  std::string code = std::exchange(artifact.ptx, {});
  code += llvm::toStringRef(std::exchange(artifact.cubin, {}));
  return {llvm::json::Object{{"type", "load"},
                             {"artifact", artifact},
                             {"ptx_bytes", ptxBytes},
                             {"fuse", fuse}},
          std::move(code)};
}

/// Two requests, so that each has a deadline of its own.
struct Job {
  Job(const program::Artifact &artifact,
      const std::vector<program::Memory> &inputs, bool fuse)
      : inputs(inputs), load(requestToLoad(artifact, fuse)) {
    launch.fields["type"] = "run";
    launch.fields["inputs"] = encodeLaunches(inputs, {}, &launch.attachment);
  }

  const std::vector<program::Memory> &inputs;
  Request load, launch;
};

} // namespace

/// One GPU or one emulator, and its worker.
class Device::Unit {
public:
  Unit(std::optional<int> gpu, GpuDeadlines deadlines)
      : gpu(gpu), deadlines(deadlines) {}

  /// Replaces the worker, and gives the new one's `hello`.
  Reply start();
  Execution run(Job job);
  void checkWorks() {
    std::unique_lock lock(turn);
    checkGpuWorks();
  }

private:
  /// Its index among the visible GPUs.
  std::optional<int> gpu;
  GpuDeadlines deadlines;
  std::mutex turn;
  std::unique_ptr<Worker> worker;
  /// What starting workers has cost, until a run is charged with it.
  double startSeconds = 0;

  Execution execute(Job job);
  /// Gives the answer, unless it ends `execution` without one.
  std::optional<Reply> ask(Request request, double gpuSeconds,
                           Execution &execution);
  Failure failureOfSilence(const Reply &reply) const;
  void checkGpuWorks();
  void checkGpuHasRoom();
};

Reply Device::Unit::start() {
  worker.reset();
  // So that a kernel is loaded, and compiled, when the worker says it is; and
  // so that the driver does not keep every kernel on disk.
  Command command{
      {binaryDirectory() / "tilefuzz-device"},
      {{"CUDA_MODULE_LOADING", "EAGER"}, {"CUDA_CACHE_DISABLE", "1"}}};
  command.environment.merge(warmHeap());
  auto fresh =
      std::make_unique<Worker>(gpu ? fmt::format("the worker for GPU {}", *gpu)
                                   : "the emulator's worker",
                               command);
  if (gpu)
    fresh->widenPipes();
  Reply hello = fresh->greet(llvm::json::Object{
      {"device", gpu ? "gpu" : "emulator"}, {"index", gpu.value_or(0)}});
  worker = std::move(fresh);
  startSeconds += hello.cpuSeconds;
  return hello;
}

Failure Device::Unit::failureOfSilence(const Reply &reply) const {
  Failure failure = failureOf(reply);
  if (!gpu) {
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

std::optional<Reply> Device::Unit::ask(Request request, double gpuSeconds,
                                       Execution &execution) {
  // A driver may spin on several threads, so only the clock counts.
  Limits gpuLimits{.cpuSeconds = std::numeric_limits<double>::infinity(),
                   .wallSeconds = gpuSeconds,
                   .memoryBytes = gpuWorkerBytes};
  Reply reply =
      worker->call(std::move(request.fields), gpu ? gpuLimits : emulatorLimits,
                   request.attachment);
  execution.cpuSeconds += reply.cpuSeconds;
  if (reply.end != Reply::End::Answered) {
    execution.failure = failureOfSilence(reply);
    // Killing the worker ends its context, and a running kernel with it.
    worker.reset();
    return std::nullopt;
  }
  if (auto verdict = program::verdictNamed(reply.text("verdict")))
    execution.failure = {*verdict,  reply.place, reply.text("message"),
                         reply.log, {},          kindIn(reply)};
  return reply;
}

Execution Device::Unit::execute(Job job) {
  Execution execution;
  std::optional<Reply> reply =
      ask(std::move(job.load), deadlines.load, execution);
  if (execution.failure)
    return execution;
  execution.isApproximate = reply->message.getBoolean("approximate") == true;
  execution.usedDriverJit = reply->place.stage == "driver-jit";
  reply = ask(std::move(job.launch), deadlines.run, execution);
  if (!reply)
    return execution;
  auto outputs = decodeLaunches(reply->message.get("outputs"), job.inputs,
                                reply->attachment);
  if (!outputs)
    worker->fail("sent malformed outputs", *reply);
  execution.outputs = std::move(*outputs);
  return execution;
}

/// In a new context, since an illegal access leaves the old one unusable.
void Device::Unit::checkGpuWorks() {
  start();
  std::vector<program::Memory> inputs = {{{0, 0}, {1}}};
  Execution execution = execute({trivialKernel(), inputs, /*fuse=*/false});
  if (execution.failure ||
      execution.outputs != std::vector<program::Memory>{{{0, 7}, {1}}})
    throw EnvironmentError(fmt::format(
        "GPU {} fails even a trivial kernel in a new context ({}); see what "
        "nvidia-smi says, or leave it out of CUDA_VISIBLE_DEVICES",
        *gpu,
        execution.failure ? execution.failure->message : "a wrong result"));
}

/// In a new context, so that nearly all memory in use is someone else's.
void Device::Unit::checkGpuHasRoom() {
  Reply hello = start();
  int64_t free = hello.message.getInteger("free_bytes").value_or(0);
  int64_t total = hello.message.getInteger("total_bytes").value_or(0);
  if (free < total / 2)
    throw EnvironmentError(fmt::format(
        "GPU {} has too little memory for a kernel: other processes hold {} of "
        "its {} MiB; wait for them, or leave it out of CUDA_VISIBLE_DEVICES",
        *gpu, (total - free) >> 20, total >> 20));
}

Execution Device::Unit::run(Job job) {
  std::unique_lock lock(turn);
  if (!worker)
    start();
  try {
    Execution execution = execute(std::move(job));
    if (gpu && execution.failure) {
      if (isFinding(execution.failure->verdict))
        checkGpuWorks();
      else if (execution.failure->kind == program::FailureKind::OutOfGpuMemory)
        checkGpuHasRoom();
    }
    execution.cpuSeconds += std::exchange(startSeconds, 0);
    return execution;
  } catch (...) {
    worker.reset();
    throw;
  }
}

Device::Device(Kind kind, GpuDeadlines deadlines) : kind(kind) {
  units.push_back(std::make_unique<Unit>(
      isGpu() ? std::optional(0) : std::nullopt, deadlines));
  if (!isGpu())
    return;
  Reply hello = units[0]->start();
  modelName = hello.text("name");
  gpuArch = Arch::parse(hello.text("arch"));
  addOtherGpus(hello, deadlines);
}

Device::~Device() = default;

/// Only those of the same model, so that no verdict depends on the lane.
void Device::addOtherGpus(const Reply &hello, GpuDeadlines deadlines) {
  std::vector<std::map<std::string, std::string>> visible;
  llvm::json::Path::Root root;
  if (const llvm::json::Value *listed = hello.message.get("visible"))
    fromJSON(*listed, visible, root);
  for (size_t index = 1; index < visible.size(); ++index)
    if (visible[index] == visible[0])
      units.push_back(std::make_unique<Unit>(index, deadlines));
    else
      remarks.push_back(fmt::format(
          "GPU {} ({}, {}) is not used, since it differs from GPU 0", index,
          visible[index]["name"], visible[index]["arch"]));
  if (units.size() > 1)
    remarks.push_back(
        fmt::format("jobs are spread over {} GPUs", units.size()));
}

Device::Unit &Device::unitOfThisThread() {
  std::unique_lock lock(dealing);
  Unit *next = units[unitsByThread.size() % units.size()].get();
  return *unitsByThread.try_emplace(std::this_thread::get_id(), next)
              .first->second;
}

void Device::checkRuns(const program::Artifact &artifact) const {
  Arch code = artifact.arch;
  std::string suffix = archSuffixOf(artifact);
  if (!gpuArch.runs(code, suffix))
    throw EnvironmentError(
        fmt::format("the GPU is {0} and cannot run {1} code; compile with "
                    "--arch {0}, or pass --device emulator or --device none",
                    gpuArch.name(), code.name() + suffix));
}

Execution Device::run(const program::Artifact &artifact,
                      const std::vector<program::Memory> &inputs, bool fuse) {
  if (isGpu())
    checkRuns(artifact);
  return unitOfThisThread().run({artifact, inputs, fuse});
}

void Device::checkWorks() { units[0]->checkWorks(); }

} // namespace tilefuzz::harness
