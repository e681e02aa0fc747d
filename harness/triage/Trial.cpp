// Judges the outputs of a device against the oracle.

#include "harness/triage/Trial.h"

#include "harness/triage/WrongTile.h"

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
}

bool Trial::isHarmful() const {
  return ran() && (verdict == Verdict::Fault || verdict == Verdict::Timeout);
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

Judge::Judge(const program::Program &program, const oracle::Contract &contract,
             Trial &trial)
    : program(program), trial(trial) {
  CpuTimer timer(trial.cpu.oracle);
  for (size_t set = 0; set < program.inputSets(); ++set) {
    const auto &prediction = predictions.emplace_back(program, set, contract);
    if (const auto &undefined = prediction.undefined()) {
      trial.verdict = Verdict::Invalid;
      trial.message = inputSetPrefix(set) + undefined->message;
      trial.location = undefined->location;
      trial.tightness = {};
      return;
    }
    oracle::Tightness tightness = prediction.tightness();
    trial.tightness.exact += tightness.exact;
    trial.tightness.bounded += tightness.bounded;
    trial.tightness.undecided += tightness.undecided;
  }
}

std::string Judge::inputSetPrefix(size_t inputSet) const {
  return program.inputSets() == 1 ? ""
                                  : fmt::format("input set {}: ", inputSet + 1);
}

bool Judge::findMismatch() {
  CpuTimer timer(trial.cpu.oracle);
  for (auto [set, memory] : llvm::enumerate(trial.execution.outputs)) {
    predictions[set].countErrors(memory, trial.errors);
    std::vector<oracle::Mismatch> mismatches = predictions[set].compare(memory);
    if (mismatches.empty())
      continue;
    std::string log;
    for (const oracle::Mismatch &mismatch : mismatches)
      log += inputSetPrefix(set) + mismatch.message + "\n";
    trial.fail({Verdict::Mismatch,
                {"run"},
                inputSetPrefix(set) + mismatches[0].message,
                log});
    trial.location = mismatches[0].store;
    trial.wrongTile = wrongTileOf(program, predictions[set], mismatches[0]);
    return true;
  }
  return false;
}

bool isRepeatable(const program::Program &program) {
  bool addsFloatsInAnyOrder = false;
  walk(program.body, [&](const program::Op &op) {
    addsFloatsInAnyOrder |= op.kind == program::OpKind::AtomicAdd &&
                            isFloat(subjectDType(program, op));
  });
  return !addsFloatsInAnyOrder;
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

void Judge::run(bool onGpu, Launcher launch) {
  trial.fail({Verdict::Pass});
  trial.location = {};
  trial.wrongTile.reset();
  trial.errors.clear();
  trial.onGpu = onGpu;
  std::vector<program::Memory> inputs;
  inputs.reserve(predictions.size());
  for (const oracle::Prediction &prediction : predictions)
    inputs.push_back(prediction.inputs());
  // The emulator always repeats itself, and finds races by watching for them.
  if (onGpu && isRepeatable(program))
    llvm::append_range(inputs, std::vector(inputs));
  trial.execution = launch(inputs);
  std::optional<size_t> changed =
      takeRepeats(trial.execution.outputs, program.inputSets());
  if (changed && !trial.execution.failure)
    trial.execution.failure = {Verdict::Race,
                               {"run"},
                               inputSetPrefix(*changed) +
                                   "two launches wrote different bits"};
  trial.cpu.execute += trial.execution.cpuSeconds;
  const std::optional<Failure> &failure = trial.execution.failure;
  // A fault says more than a wrong value that it may have caused.
  if (!(failure && isFinding(failure->verdict)) && findMismatch())
    return;
  if (failure) {
    trial.fail(*failure);
  } else if (trial.shares().undecided > 0.5) {
    trial.verdict = Verdict::Inconclusive;
    trial.message = "the oracle leaves most of the outputs undecided";
  }
}

} // namespace tilefuzz::harness
