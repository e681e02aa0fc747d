// Judges a saved Artifact, and compares it with its recording.

#include "harness/run/Replay.h"

#include "harness/run/SecondOpinion.h"
#include "harness/run/Toolkit.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::harness {

static std::optional<std::string>
findDifference(const SavedArtifact &saved,
               const std::vector<program::Memory> &outputs) {
  const program::Program &program = saved.program;
  for (auto [set, ours, theirs] :
       llvm::zip(llvm::seq(outputs.size()), outputs, saved.recording->outputs))
    for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
      if (ours[index] == theirs[index])
        continue;
      program::DType dtype = program.typeOf(parameter.value).dtype;
      int64_t element = (llvm::mismatch(ours[index], theirs[index]).first -
                         ours[index].begin()) /
                        byteSize(dtype);
      auto show = [&](const program::Bytes &bytes) {
        program::Bits bits = readElement(bytes, dtype, element);
        return fmt::format("{} ({:#x})", formatElement(dtype, bits), bits);
      };
      return fmt::format("input set {}: {}[{}] is {}, but {} gave {}", set + 1,
                         program.values[parameter.value].name, element,
                         show(ours[index]), saved.recording->gpu,
                         show(theirs[index]));
    }
  return std::nullopt;
}

Replay replay(const SavedArtifact &saved, Device &device, bool optimizePtx) {
  Replay result;
  Trial &trial = result.trial;
  Judge judge(saved.program,
              contractOn(&device, saved.artifact.arch, saved.contract), trial);
  if (trial.verdict == program::Verdict::Invalid)
    return result;

  trial.artifact = saved.artifact;
  if (device.isGpu() && (!optimizePtx || saved.artifact.cubin.empty()))
    if (auto failure = Toolkit().assemble(*trial.artifact, optimizePtx)) {
      if (failure->kind == program::FailureKind::AssemblerTooOld)
        throw EnvironmentError(fmt::format(
            "this machine's ptxas is too old for the artifact's PTX ({}); set "
            "TILEFUZZ_CUDA to a newer toolkit, or bring the cubin with "
            "'compile --emit artifact'",
            failure->message));
      trial.fail(*failure);
      return result;
    }
  judge.run(device);
  if (needsPtxas(trial))
    askPtxas(trial, optimizePtx);
  if (!optimizePtx && trial.execution.usedDriverJit)
    throw EnvironmentError(
        "the driver cannot load this ptxas's code, and its own compiler always "
        "optimises; set TILEFUZZ_CUDA to an older toolkit");

  const Execution &execution = trial.execution;
  result.wasCompared = saved.recording && !device.isGpu() &&
                       !execution.failure && !execution.isApproximate &&
                       isRepeatable(saved.program) && trial.hasAllOutputs();
  if (result.wasCompared)
    result.difference = findDifference(saved, execution.outputs);
  return result;
}

} // namespace tilefuzz::harness
