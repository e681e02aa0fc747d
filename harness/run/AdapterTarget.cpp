// Sends programs to an adapter, and checks what it answers.

#include "harness/run/AdapterTarget.h"

#include "harness/run/LineWatch.h"
#include "harness/workers/Backtrace.h"
#include "harness/workers/Traceback.h"
#include "program/Analysis.h"
#include "program/ArtifactJson.h"
#include "program/NamedEnum.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using program::Verdict;

/// A busy machine stretches wall time, so that limit only catches a worker
/// that has stopped using the CPU.
static constexpr double wallPerCpuSecond = 10;
/// Replacing workers now and then bounds a compiler's leaks, and notices a
/// compiler that was rebuilt meanwhile.
static constexpr int compilesPerWorker = 500;
/// In seconds by the clock, for all the launches of a program.
static constexpr double launchDeadline = 20;
/// What CUDA's libraries add to a worker that runs programs itself.
static constexpr int64_t gpuRuntimeBytes = int64_t(8) << 30;

AdapterTarget::AdapterTarget(TargetChoice chosen, Command command)
    : choice(std::move(chosen)),
      programStamp(stampOfProgram(command.arguments[0])),
      starter(std::make_shared<WorkerStarter>(
          fmt::format("the adapter for '{}'", choice.spec), std::move(command),
          helloFor(choice))) {
  targetInfo = start();
  for (const std::string &fault : choice.faults)
    if (!llvm::is_contained(targetInfo.faults, fault))
      throw InputError(fmt::format("the target {} has no planted fault named "
                                   "'{}'; 'tilefuzz faults' lists them",
                                   targetInfo.name, fault));
}

AdapterTarget::AdapterTarget(const AdapterTarget &other)
    : choice(other.choice), targetInfo(other.targetInfo),
      starter(other.starter), statedPasses(other.statedPasses) {}

std::unique_ptr<Target> AdapterTarget::clone() const {
  return std::make_unique<AdapterTarget>(*this);
}

/// Reads the field if the message has it.
template <typename T>
static void readField(const Worker &worker, const Reply &reply,
                      llvm::StringRef field, T &into) {
  const json::Value *value = reply.message.get(field);
  json::Path::Root root(field);
  if (value && !fromJSON(*value, into, root))
    worker.fail(fmt::format("sent a bad '{}' message: {}", reply.type(),
                            llvm::toString(root.getError())),
                reply);
}

json::Object helloFor(const TargetChoice &choice) {
  return json::Object{{"arch", choice.arch.name()},
                      {"shared_bytes", choice.arch->sharedKiB * 1024},
                      {"faults", choice.faults},
                      {"gpu", choice.onGpu}};
}

bool fromJSON(const json::Value &value, OptionalPass &pass, json::Path path) {
  json::ObjectMapper mapper(value, path);
  if (!mapper || !mapper.mapOptional("stage", pass.stage) ||
      !mapper.mapOptional("pass", pass.pass))
    return false;
  pass.role = pass.stage == "frontend" ? program::PassRole::FrontEnd
                                       : program::usualRoleOf(pass.pass);
  return mapper.mapOptional("role", pass.role);
}

static bool fromJSON(const json::Value &value, CodeBase &code,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("library", code.library) &&
         mapper.map("landmark", code.landmark) &&
         mapper.map("included", code.included) &&
         mapper.mapOptional("excluded", code.excluded);
}

TargetInfo AdapterTarget::start() {
  auto [fresh, hello] = starter->start();
  TargetInfo stated{.spec = choice.spec};
  readField(*fresh, hello, "name", stated.name);
  readField(*fresh, hello, "release", stated.release);
  readField(*fresh, hello, "identity", stated.identity);
  readField(*fresh, hello, "contract", stated.contract);
  readField(*fresh, hello, "unsupported", stated.unsupported);
  readField(*fresh, hello, "costly", stated.costly);
  readField(*fresh, hello, "faults", stated.faults);
  readField(*fresh, hello, "optional_passes", statedPasses);
  for (const OptionalPass &each : statedPasses)
    stated.optionalPasses.push_back(each.pass);
  readField(*fresh, hello, "notices", stated.notices);
  readField(*fresh, hello, "timeout", stated.timeout);
  readField(*fresh, hello, "code", stated.code);
  readField(*fresh, hello, "runs", stated.runsItself);
  readField(*fresh, hello, "artifacts", stated.givesArtifacts);
  stated.runsItself &= choice.onGpu;
  if (stated.name.empty())
    fresh->fail("gave no 'name' in its 'hello'", hello,
                EnvironmentError::Cause::NoHello);
  if (targetInfo.name.empty())
    adapterStamp = hello.text("stamp");
  worker = std::move(fresh);
  compiles = 0;
  return stated;
}

void AdapterTarget::restart() {
  std::map<std::string, std::string> before = targetInfo.identity;
  TargetInfo now = start();
  before["release"] = targetInfo.release;
  now.identity["release"] = now.release;
  if (now.identity == before)
    return;
  worker.reset();
  std::string changes;
  for (const auto &entry : before)
    now.identity.try_emplace(entry.first);
  for (const auto &[key, value] : now.identity)
    if (before[key] != value)
      changes += fmt::format("\n  {}: {:?}, was {:?}", key, value, before[key]);
  throw EnvironmentError(fmt::format(
      "the target '{}' changed while it was being tested; start again{}",
      choice.spec, changes));
}

ProbeCache AdapterTarget::openProbeCache() const {
  if (adapterStamp.empty() || programStamp.empty())
    return {};
  return {
      fmt::format("{} {} {}", targetInfo.name, choice.spec, choice.arch.name()),
      fmt::format("{} {} {} {} {} {}", adapterStamp, programStamp,
                  targetInfo.release, targetInfo.identity, choice.faults,
                  choice.onGpu)};
}

void AdapterTarget::refresh() {
  if (compiles > 0)
    worker.reset();
}

json::Object AdapterTarget::describe(const program::Program &program) const {
  return json::Object{{"source", print(withoutTensors(program))}};
}

void AdapterTarget::reviewRefusal(Failure &failure) const {
  if (findException(failure.log, failure.message))
    failure.frames = findFrames(failure.log, {}, failure.message);
  if (namesOnlyAnEnding(failure.message))
    failure.kind = program::FailureKind::Silent;
}

double AdapterTarget::deadlineOf(const CompileOptions &options) const {
  return options.timeout > 0 ? options.timeout : targetInfo.timeout;
}

static std::optional<Failure> findUnsupported(const program::Program &program,
                                              const TargetInfo &info) {
  if (info.unsupported.empty())
    return std::nullopt;
  for (const std::string &feature : features(program))
    if (auto row = info.unsupported.find(feature);
        row != info.unsupported.end())
      return Failure{Verdict::Unsupported, {}, feature + ": " + row->second};
  return std::nullopt;
}

Compilation AdapterTarget::compile(const program::Program &program,
                                   const CompileOptions &options) {
  return request("compile", targetInfo.givesArtifacts, program, options);
}

Compilation AdapterTarget::load(const program::Program &program,
                                const CompileOptions &options) {
  return request("load", /*wantsArtifact=*/false, program, options);
}

Compilation AdapterTarget::request(llvm::StringRef type, bool wantsArtifact,
                                   const program::Program &program,
                                   const CompileOptions &options) {
  if (std::optional<Failure> refusal = findUnsupported(program, targetInfo))
    return {refusal};
  if (program.source && !reads(*program.source))
    return {Failure{
        Verdict::Unsupported,
        {},
        fmt::format("the case is {} IR, which the target {} does not read",
                    program.source->language, targetInfo.name)}};
  if (!worker || compiles == compilesPerWorker)
    restart();

  json::Object fields = describe(program);
  fields["type"] = type;
  fields["assemble"] = options.assemble;
  fields["optimize_ptx"] = options.optimizePtx;
  fields["emit"] = json::Array(options.emit);
  program::PassSet skip = skippedOn(targetInfo, program);
  skip.insert(options.skip.begin(), options.skip.end());
  fields["skip"] = json::Array(skip);
  if (options.watched && !lineWatch)
    lineWatch = std::make_shared<LineWatch>(options.watched->table);
  if (options.watched)
    fields["coverage"] = lineWatch->begin(options.watched->isWatched);
  double timeout = deadlineOf(options);
  ++compiles;
  Compilation compilation;
  bool isIntact = false;
  try {
    Reply reply = worker->call(
        std::move(fields),
        {timeout, timeout * wallPerCpuSecond,
         options.memoryBytes + (targetInfo.runsItself ? gpuRuntimeBytes : 0)});
    isIntact = reply.end == Reply::End::Answered &&
               reply.message.getBoolean("intact") == true;
    compilation = interpret(reply, wantsArtifact, program);
  } catch (...) {
    worker.reset();
    throw;
  }
  if (options.watched)
    compilation.lines = lineWatch->end();
  // A compiler that has failed may have left its own state broken.
  if (compilation.failure && isFinding(compilation.failure->verdict) &&
      !isIntact)
    worker.reset();
  return compilation;
}

Execution AdapterTarget::launch(const std::vector<program::Memory> &inputs) {
  // A driver may spin on several threads, so only the clock counts.
  constexpr Limits limits{.cpuSeconds = std::numeric_limits<double>::infinity(),
                          .wallSeconds = launchDeadline,
                          .memoryBytes = 4 * gpuRuntimeBytes};
  Execution execution;
  try {
    execution = interpretLaunch(
        worker->call(
            json::Object{{"type", "run"}, {"inputs", encodeLaunches(inputs)}},
            limits),
        inputs);
  } catch (...) {
    worker.reset();
    throw;
  }
  // Ending the worker ends its context, and a running kernel with it.
  if (execution.failure)
    worker.reset();
  return execution;
}

Execution AdapterTarget::interpretLaunch(
    const Reply &reply, const std::vector<program::Memory> &inputs) const {
  Execution execution{.cpuSeconds = reply.cpuSeconds};
  auto failed = [&](Verdict verdict, std::string message) {
    execution.failure = {verdict, {"run"}, std::move(message), reply.log};
    return execution;
  };
  if (reply.end == Reply::End::OverTime)
    return failed(
        Verdict::Timeout,
        fmt::format("the kernel did not return in {:g} s", launchDeadline));
  // Some runtimes abort on an illegal access, which must not be repeated.
  if (reply.end != Reply::End::Answered)
    return failed(Verdict::Fault,
                  "the launch ended its worker: " + failureOf(reply).message);

  auto outputs = decodeLaunches(reply.message.get("outputs"), inputs);
  bool hasVerdict = reply.message.get("verdict") != nullptr;
  if (reply.type() != "outputs" || !outputs ||
      (!hasVerdict && outputs->size() != inputs.size()))
    worker->fail("did not answer 'run' with the memory of each launch", reply);
  execution.outputs = std::move(*outputs);
  if (!hasVerdict)
    return execution;
  std::optional<Verdict> verdict = program::verdictNamed(reply.text("verdict"));
  if (!verdict || !llvm::is_contained({Verdict::Fault, Verdict::Resources,
                                       Verdict::Inconclusive},
                                      *verdict))
    worker->fail(fmt::format("ended a launch with the verdict {:?}, which an "
                             "adapter may not return",
                             reply.text("verdict")),
                 reply);
  failed(*verdict, reply.text("message"));
  execution.failure->kind = kindIn(reply);
  return execution;
}

std::set<std::string> skippedOn(const TargetInfo &info,
                                const program::Program &program) {
  program::PassSet passes = program.skippedPasses;
  std::erase_if(passes, [&](const std::string &pass) {
    return !llvm::is_contained(info.optionalPasses, pass);
  });
  return passes;
}

std::optional<std::string> findMisfit(const program::Artifact &artifact,
                                      const program::Program &program) {
  using Kind = program::Argument::Kind;
  if (artifact.threads == 0 || artifact.threads > 1024)
    return "'threads' must be from 1 to 1024";
  if (llvm::is_contained(artifact.grid, 0))
    return "'grid' must not hold a 0";
  for (const program::Argument &argument : artifact.arguments) {
    bool wantsBuffer = argument.namesBuffer();
    if ((wantsBuffer || argument.kind == Kind::Scalar) &&
        (argument.parameter >= program.parameters.size() ||
         (!wantsBuffer &&
          program.isBuffer(program.parameters[argument.parameter]))))
      return fmt::format("parameter {} of the case is not a {}",
                         argument.parameter, wantsBuffer ? "buffer" : "scalar");
  }
  return std::nullopt;
}

Compilation AdapterTarget::interpret(const Reply &reply, bool wantsArtifact,
                                     const program::Program &program) {
  Compilation compilation;
  readField(*worker, reply, "assemble_seconds", compilation.assembleSeconds);
  readField(*worker, reply, "texts", compilation.texts);
  readField(*worker, reply, "coverage", compilation.coverage);
  compilation.compileSeconds =
      std::max(reply.cpuSeconds - compilation.assembleSeconds, 0.0);

  if (reply.end != Reply::End::Answered) {
    compilation.failure = failureOf(reply);
  } else if (reply.type() == "refused") {
    std::optional<Verdict> verdict =
        program::verdictNamed(reply.text("verdict"));
    if (!verdict || !llvm::is_contained({Verdict::CompileError, Verdict::Assert,
                                         Verdict::Crash, Verdict::Resources,
                                         Verdict::Unsupported},
                                        *verdict))
      worker->fail(fmt::format("refused a program with the verdict {:?}, which "
                               "an adapter may not return",
                               reply.text("verdict")),
                   reply);
    compilation.failure = {*verdict, reply.place, reply.text("message"),
                           reply.log};
    reviewRefusal(*compilation.failure);
  } else if (!wantsArtifact) {
    if (reply.type() != "compiled")
      worker->fail(
          fmt::format(
              "answered with {:?}, and with neither 'compiled' nor a refusal",
              reply.type()),
          reply);
  } else if (reply.type() == "artifact" && reply.message.get("artifact")) {
    readField(*worker, reply, "artifact", compilation.artifact);
    if (auto misfit = findMisfit(compilation.artifact, program))
      worker->fail("sent a bad artifact: " + *misfit, reply);
  } else {
    worker->fail(fmt::format("answered 'compile' with {:?}, and with neither "
                             "an artifact nor a refusal",
                             reply.type()),
                 reply);
  }
  if (compilation.failure)
    return compilation;
  if (!reply.message.get("optional_passes"))
    compilation.optionalPasses = statedPasses;
  readField(*worker, reply, "optional_passes", compilation.optionalPasses);
  return compilation;
}

} // namespace tilefuzz::harness
