// Sends programs to an adapter, and checks what it answers.

#include "harness/targets/AdapterTarget.h"

#include "program/Analysis.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using program::Verdict;

/// A busy machine stretches wall time, so that limit only catches a worker
/// that has stopped using the CPU.
static constexpr double wallPerCpuSecond = 10;
/// Replacing workers now and then bounds a compiler's leaks, and notices a
/// compiler that was rebuilt meanwhile.
static constexpr int compilesPerWorker = 500;

AdapterTarget::AdapterTarget(TargetChoice chosen, Command command)
    : choice(std::move(chosen)), command(std::move(command)) {
  targetInfo = start();
  for (const std::string &fault : choice.faults)
    if (!llvm::is_contained(targetInfo.faults, fault))
      throw InputError(fmt::format("the target {} has no planted fault named "
                                   "'{}'; 'tilefuzz faults' lists them",
                                   targetInfo.name, fault));
}

AdapterTarget::AdapterTarget(const AdapterTarget &other)
    : choice(other.choice), targetInfo(other.targetInfo),
      command(other.command) {}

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

TargetInfo AdapterTarget::start() {
  auto fresh = std::make_unique<Worker>(
      fmt::format("the adapter for '{}'", choice.spec), command);
  Reply hello = fresh->greet(json::Object{
      {"arch", program::archName(choice.arch)}, {"faults", choice.faults}});
  TargetInfo stated;
  readField(*fresh, hello, "name", stated.name);
  readField(*fresh, hello, "release", stated.release);
  readField(*fresh, hello, "identity", stated.identity);
  readField(*fresh, hello, "contract", stated.contract);
  readField(*fresh, hello, "unsupported", stated.unsupported);
  readField(*fresh, hello, "faults", stated.faults);
  readField(*fresh, hello, "timeout", stated.timeout);
  if (stated.name.empty())
    fresh->fail("gave no 'name' in its 'hello'", hello);
  worker = std::move(fresh);
  compiles = 0;
  startSeconds = hello.cpuSeconds;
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

void AdapterTarget::refresh() {
  if (compiles > 0)
    worker.reset();
}

json::Object AdapterTarget::describe(const program::Program &program) const {
  return json::Object{{"source", print(withoutTensors(program))}};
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
  if (std::optional<Failure> refusal = findUnsupported(program, targetInfo))
    return {refusal};
  if (!worker || compiles == compilesPerWorker)
    restart();

  json::Object request = describe(program);
  request["type"] = "compile";
  request["assemble"] = options.assemble;
  request["optimize_ptx"] = options.optimizePtx;
  request["emit"] = json::Array(options.emit);
  request["skip"] = json::Array(options.skip);
  double timeout = options.timeout > 0 ? options.timeout : targetInfo.timeout;
  ++compiles;
  Compilation compilation;
  try {
    compilation = interpret(
        worker->call(std::move(request), {timeout, timeout * wallPerCpuSecond,
                                          options.memoryBytes}),
        program);
  } catch (...) {
    worker.reset();
    throw;
  }
  // A compiler that has failed may have left its own state broken.
  if (compilation.failure && isFinding(compilation.failure->verdict))
    worker.reset();
  return compilation;
}

std::optional<std::string> findMisfit(const program::Artifact &artifact,
                                      const program::Program &program) {
  using Kind = program::Argument::Kind;
  if (artifact.threads == 0 || artifact.threads > 1024)
    return "'threads' must be from 1 to 1024";
  if (llvm::is_contained(artifact.grid, 0))
    return "'grid' must not hold a 0";
  for (const program::Argument &argument : artifact.arguments) {
    bool wantsBuffer = argument.kind == Kind::Buffer;
    if (argument.kind != Kind::Scratch &&
        (argument.parameter >= program.parameters.size() ||
         program.isBuffer(program.parameters[argument.parameter]) !=
             wantsBuffer))
      return fmt::format("parameter {} of the case is not a {}",
                         argument.parameter, wantsBuffer ? "buffer" : "scalar");
  }
  return std::nullopt;
}

Compilation AdapterTarget::interpret(const Reply &reply,
                                     const program::Program &program) {
  Compilation compilation;
  readField(*worker, reply, "assemble_seconds", compilation.assembleSeconds);
  readField(*worker, reply, "texts", compilation.texts);
  compilation.compileSeconds =
      std::max(reply.cpuSeconds - compilation.assembleSeconds, 0.0) +
      std::exchange(startSeconds, 0);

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
                               "is not its to give",
                               reply.text("verdict")),
                   reply);
    compilation.failure = {*verdict, reply.place, reply.text("message"),
                           reply.log};
    reviewRefusal(*compilation.failure);
  } else if (reply.type() == "artifact" && reply.message.get("artifact")) {
    readField(*worker, reply, "artifact", compilation.artifact);
    if (auto misfit = findMisfit(compilation.artifact, program))
      worker->fail("sent a bad artifact: " + *misfit, reply);
    std::vector<std::map<std::string, std::string>> passes;
    readField(*worker, reply, "optional_passes", passes);
    for (auto &pass : passes)
      compilation.optionalPasses.push_back({pass["stage"], pass["pass"]});
  } else {
    worker->fail(fmt::format("answered 'compile' with {:?}, and with neither "
                             "an artifact nor a refusal",
                             reply.type()),
                 reply);
  }
  return compilation;
}

} // namespace tilefuzz::harness
