// Judges the outputs of a device against the oracle.

#include "harness/run/Trial.h"

#include "harness/run/WrongTile.h"

#include <fmt/format.h>

#include <ctime>

namespace tilefuzz::harness {

using program::Verdict;

static double threadSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) + double(now.tv_nsec) * 1e-9;
}

CpuTimer::CpuTimer(double &total) : total(total), start(threadSeconds()) {}

CpuTimer::~CpuTimer() { total += threadSeconds() - start; }

void Trial::fail(const Failure &failure) {
  verdict = failure.verdict;
  place = failure.place;
  message = failure.message;
  log = failure.log;
  frames = failure.frames;
  kind = failure.kind;
}

bool Trial::isHarmful() const {
  return ran() && (verdict == Verdict::Fault || verdict == Verdict::Timeout);
}

bool Trial::hasAllOutputs() const {
  return llvm::none_of(execution.outputs, std::mem_fn(&program::Memory::empty));
}

std::vector<std::string> Trial::describeWarnings() const {
  std::vector<std::string> lines;
  for (const program::Diagnostic &warning : warnings) {
    lines.push_back(warning.message);
    if (const auto &origin = warning.location.origin)
      lines.back() += ", at " + toString(*origin);
    if (llvm::is_contained(llvm::drop_end(lines), lines.back()))
      lines.pop_back();
  }
  return lines;
}

reports::OracleShares Trial::shares() const {
  auto total = double(std::max<int64_t>(tightness.total(), 1));
  return {double(tightness.exact) / total, double(tightness.bounded) / total,
          double(tightness.undecided) / total};
}

std::vector<program::Memory> inputsOf(const program::Program &program) {
  std::vector<program::Memory> inputs;
  inputs.reserve(program.inputSets());
  for (size_t set = 0; set < program.inputSets(); ++set)
    inputs.push_back(materialize(program, set));
  return inputs;
}

/// Of one input set, and never zero.
static int64_t bytesOf(const program::Program &program) {
  int64_t bytes = 0;
  for (const program::Parameter &parameter : program.parameters)
    bytes +=
        parameter.elements * byteSize(program.typeOf(parameter.value).dtype);
  return std::max<int64_t>(bytes, 1);
}

Judge::Judge(const program::Program &program, const oracle::Contract &contract,
             Trial &trial, JudgeLimits limits)
    : program(program), trial(trial), contract(contract),
      setsPerBatch(std::max<int64_t>(limits.batchBytes / bytesOf(program), 1)),
      keptSets(std::max<int64_t>(limits.keptBytes / bytesOf(program), 1)) {
  CpuTimer timer(trial.cpu.oracle);
  for (size_t set = 0; set < program.inputSets(); ++set) {
    oracle::Prediction prediction(program, set, contract);
    if (const auto &undefined = prediction.undefined()) {
      trial.verdict = Verdict::Invalid;
      trial.message = inputSetPrefix(set) + undefined->message;
      trial.location = undefined->location;
      if (undefined->dependsOnRounding)
        trial.kind = program::FailureKind::DependsOnRounding;
      trial.tightness = {};
      return;
    }
    if (trial.warnings.empty())
      trial.warnings = prediction.warnings();
    oracle::Tightness tightness = prediction.tightness();
    trial.tightness.exact += tightness.exact;
    trial.tightness.bounded += tightness.bounded;
    trial.tightness.undecided += tightness.undecided;
    if (program.inputSets() <= setsPerBatch)
      predictions.push_back(std::move(prediction));
  }
}

std::string Judge::inputSetPrefix(size_t inputSet) const {
  return program.inputSets() == 1 ? ""
                                  : fmt::format("input set {}: ", inputSet + 1);
}

bool Judge::findMismatch(size_t inputSet, const program::Memory &memory) {
  CpuTimer timer(trial.cpu.oracle);
  std::optional<oracle::Prediction> again;
  const oracle::Prediction &prediction =
      predictions.empty() ? again.emplace(program, inputSet, contract)
                          : predictions[inputSet];
  prediction.countErrors(memory, trial.errors);
  std::vector<oracle::Mismatch> mismatches = prediction.compare(memory);
  if (mismatches.empty())
    return false;
  std::string prefix = inputSetPrefix(inputSet);
  std::string log;
  for (const oracle::Mismatch &mismatch : mismatches)
    log += prefix + mismatch.message + "\n";
  trial.fail({Verdict::Mismatch,
              {"run"},
              prefix + mismatches[0].message,
              log,
              {},
              mismatches[0].kind});
  trial.location = mismatches[0].store;
  trial.wrongTile = wrongTileOf(program, prediction, mismatches[0]);
  return true;
}

bool isRepeatable(const program::Program &program) {
  bool showsOrder = false;
  walk(program.body, [&](const program::Op &op) {
    showsOrder |= needsOrder(op) ||
                  (throughPointers(op.kind) == program::OpKind::AtomicAdd &&
                   isFloat(subjectDType(program, op)));
  });
  return !showsOrder;
}

std::optional<size_t> takeRepeats(std::vector<program::Memory> &outputs,
                                  size_t launches) {
  std::optional<size_t> changed;
  for (; outputs.size() > launches; outputs.pop_back())
    if (size_t first = outputs.size() - 1 - launches;
        outputs[first] != outputs.back())
      changed = first;
  return changed;
}

void Judge::run(Device &device, bool fuse) {
  run(device.isGpu(), [&](const std::vector<program::Memory> &inputs) {
    return device.run(*trial.artifact, inputs, fuse);
  });
}

void Judge::run(Target &target) {
  run(/*onGpu=*/true, [&](const std::vector<program::Memory> &inputs) {
    return target.launch(inputs);
  });
}

/// The language has no assertions. They are the user's own, or those that a
/// compiler adds when asked to debug, against overflows that a case may rely
/// on.
static void excuseAssertion(Failure &failure) {
  if (failure.kind != program::FailureKind::DeviceAssertion)
    return;
  failure.verdict = Verdict::Inconclusive;
  failure.message = "an assertion stopped the kernel";
}

void runUnjudged(Device &device, const program::Program &program,
                 Trial &trial) {
  trial.onGpu = device.isGpu();
  trial.execution = device.run(trial.artifact.value(), inputsOf(program));
  trial.cpu.execute += trial.execution.cpuSeconds;
  Failure failure = trial.execution.failure.value_or(Failure{Verdict::Pass});
  excuseAssertion(failure);
  // No oracle has bounded its work.
  if (failure.kind == program::FailureKind::StepLimit)
    failure = {Verdict::Inconclusive, {}, "it is too large for the emulator"};
  trial.fail(failure);
}

Execution Judge::launchBatch(size_t first, Launcher launch) const {
  size_t count = std::min(setsPerBatch, program.inputSets() - first);
  std::vector<program::Memory> inputs;
  inputs.reserve(count);
  for (size_t set = first; set < first + count; ++set)
    inputs.push_back(predictions.empty() ? materialize(program, set)
                                         : predictions[set].inputs());
  // The emulator always repeats itself, and finds races by watching for them.
  if (trial.onGpu && isRepeatable(program))
    llvm::append_range(inputs, std::vector(inputs));
  Execution execution = launch(inputs);
  std::optional<size_t> changed = takeRepeats(execution.outputs, count);
  if (execution.failure)
    excuseAssertion(*execution.failure);
  else if (changed)
    execution.failure = {Verdict::Race,
                         {"run"},
                         inputSetPrefix(first + *changed) +
                             "two launches wrote different bits"};
  return execution;
}

void Judge::run(bool onGpu, Launcher launch) {
  trial.fail({Verdict::Pass});
  trial.location = {};
  trial.wrongTile.reset();
  trial.errors.clear();
  trial.onGpu = onGpu;
  Execution &all = trial.execution = {};
  for (size_t first = 0;
       first < program.inputSets() && trial.passed() && !all.failure;
       first += setsPerBatch) {
    Execution batch = launchBatch(first, launch);
    all.failure = std::move(batch.failure);
    all.isApproximate |= batch.isApproximate;
    all.usedDriverJit |= batch.usedDriverJit;
    all.cpuSeconds += batch.cpuSeconds;
    // A fault says more than a wrong value that it may have caused.
    bool isSettled = all.failure && isFinding(all.failure->verdict);
    for (program::Memory &memory : batch.outputs) {
      size_t set = all.outputs.size();
      isSettled = isSettled || findMismatch(set, memory);
      all.outputs.push_back(isSettled || set < keptSets ? std::move(memory)
                                                        : program::Memory());
    }
  }
  trial.cpu.execute += all.cpuSeconds;
  if (!trial.passed())
    return;
  if (all.failure) {
    trial.fail(*all.failure);
  } else if (trial.shares().undecided > 0.5) {
    trial.verdict = Verdict::Inconclusive;
    trial.message = "the oracle leaves most of the outputs undecided";
  }
}

} // namespace tilefuzz::harness
