// Gives the campaign's judge a compiler and an emulator that need no worker.

#include "harness/libfuzzer/targets/Examiner.h"

#include "harness/libfuzzer/Breeder.h"
#include "harness/targets/builtin/Calling.h"
#include "harness/targets/builtin/Contract.h"

namespace tilefuzz::harness {

using program::Verdict;

Examiner::Examiner(Options given) : options(std::move(given)) {
  Toolkit toolkit;
  compiler::Options each{
      .libdevice = toolkit.libdevice(),
      .faults = options.faults,
      .onStage = [this](auto stage, auto pass) { enter(stage, pass); },
      .ptxVersion = ptxVersionOf(toolkit)};
  for (Arch arch : fuzzedArchs) {
    each.arch = (options.arch ? options.arch : arch).number();
    compilers.try_emplace(each.arch, each);
  }
}

void Examiner::enter(std::string_view stage, std::string_view pass) {
  place = {std::string(stage), std::string(pass)};
  if (options.onStage)
    options.onStage(stage, pass);
}

bool Examiner::compile(const program::Program &program, Arch arch,
                       Trial &trial) {
  using Status = compiler::Result::Status;
  CpuTimer timer(trial.cpu.compile);
  program::PassSet skip = program.skippedPasses;
  skip.insert(options.skip.begin(), options.skip.end());
  compiler::Result result = compilers.at(arch).compile(program, {}, skip);
  if (result.status == Status::Compiled)
    trial.artifact = std::move(result.artifact);
  else
    trial.fail({verdictOf(result.status), place, result.message});
  return trial.artifact.has_value();
}

Execution Examiner::launch(const program::Artifact &artifact,
                           const std::vector<program::Memory> &inputs) {
  enter("run", "");
  Execution execution;
  try {
    CpuTimer timer(execution.cpuSeconds);
    emulator->load(artifact, /*fuse=*/false);
    for (program::Memory memory : inputs) {
      emulator->launch(memory);
      execution.outputs.push_back(std::move(memory));
    }
  } catch (const KernelFailure &failure) {
    execution.failure = {failure.verdict, place, failure.what()};
  }
  return execution;
}

Trial Examiner::examine(const program::Program &program) {
  Arch arch = options.arch ? options.arch : archOf(program);
  Trial trial;
  std::optional<Judge> judge;
  try {
    judge.emplace(program, builtinContract(arch), trial);
  } catch (const InputError &pastLimit) {
    trial.fail({Verdict::Inconclusive, {}, pastLimit.what()});
  }
  if (judge && trial.passed() && compile(program, arch, trial))
    judge->run(/*onGpu=*/false, [&](const auto &inputs) {
      return launch(*trial.artifact, inputs);
    });
  return trial;
}

} // namespace tilefuzz::harness
