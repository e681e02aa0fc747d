// One program's way to a verdict: what the oracle allows, and what came out.

#pragma once

#include "harness/run/Device.h"
#include "harness/run/Target.h"
#include "oracle/Oracle.h"
#include "program/Verifier.h"
#include "reports/Records.h"

namespace tilefuzz::harness {

/// A verdict with its evidence.
struct Trial {
  program::Verdict verdict = program::Verdict::Pass;
  Place place;
  std::string message;
  std::string log;
  std::vector<std::string> frames;
  program::FailureKind kind = program::FailureKind::Other;
  /// For `invalid` the undefined op, and for `mismatch` the store.
  program::Location location;
  std::optional<reports::WrongTile> wrongTile;
  /// What its author should know of the program, whatever the verdict.
  std::vector<program::Diagnostic> warnings;

  /// Present when the program compiled, unless its target kept the code.
  std::optional<program::Artifact> artifact;
  /// As in `Compilation`.
  std::vector<int64_t> coverage;
  LinesReached lines;
  /// Where the outputs of all input sets would take too much memory, those of
  /// some that were right are empty.
  Execution execution;
  bool onGpu = false;
  /// Of a trial on the emulator, whether the same kernel has harmed a GPU.
  bool isUnsafe = false;
  /// Over all input sets.
  oracle::Tightness tightness;
  std::map<program::DType, oracle::ErrorBins> errors;
  reports::CpuSeconds cpu;

  void fail(const Failure &failure);
  Failure failure() const {
    return {verdict, place, message, log, frames, kind};
  }
  bool passed() const { return verdict == program::Verdict::Pass; }
  /// Whether the kernel's run decided the verdict, and not its compilation.
  bool ran() const { return place.stage == "run"; }
  /// Whether it left a GPU in a state that must not be provoked again: an
  /// illegal access, or a kernel that did not return.
  bool harmedGpu() const { return onGpu && isHarmful(); }
  bool isHarmful() const;
  bool hasAllOutputs() const;
  /// Each with the line of the user's source, if it has one.
  std::vector<std::string> describeWarnings() const;
  reports::OracleShares shares() const;
};

/// A program with the trial that it fails.
struct FailingCase {
  program::Program program;
  Trial trial;
};

/// Whether every launch must write the same bits. Atomic additions of floats
/// may come in any order, and so may those that fetch or exchange.
bool isRepeatable(const program::Program &program);

/// In bytes of a program's parameters.
struct JudgeLimits {
  /// What is predicted and launched at once, unless one input set has more. The
  /// oracle and the messages to a device take several times as much.
  int64_t batchBytes = 32 << 20;
  /// What a trial keeps of the outputs that were right.
  int64_t keptBytes = 512 << 20;
};

/// Judges a program on all its input sets, a batch at a time.
class Judge {
public:
  /// Fills in the trial's tightness, or gives it the verdict `invalid`.
  Judge(const program::Program &program, const oracle::Contract &contract,
        Trial &trial, JudgeLimits limits = {});

  /// Runs the trial's artifact, and gives the verdict, in place of any earlier
  /// one. A GPU runs each launch twice, and must write the same bits. `fuse` is
  /// as in `Device::run`.
  void run(Device &device, bool fuse = false);
  /// The same for what `target` has loaded.
  void run(Target &target);
  /// The same for any way to run a kernel on the inputs of some launches.
  using Launcher =
      llvm::function_ref<Execution(const std::vector<program::Memory> &)>;
  void run(bool onGpu, Launcher launch);

private:
  const program::Program &program;
  Trial &trial;
  oracle::Contract contract;
  size_t setsPerBatch;
  size_t keptSets;
  /// Empty unless one batch has all the input sets. Else each is made again.
  std::vector<oracle::Prediction> predictions;

  std::string inputSetPrefix(size_t inputSet) const;
  Execution launchBatch(size_t first, Launcher launch) const;
  bool findMismatch(size_t inputSet, const program::Memory &memory);
};

/// Runs the trial's artifact for what the device itself can see.
void runUnjudged(Device &device, const program::Program &program, Trial &trial);

/// Removes the second half of `outputs`, which repeats the `launches` of the
/// first, and gives the first launch whose bits changed.
std::optional<size_t> takeRepeats(std::vector<program::Memory> &outputs,
                                  size_t launches);

/// The contents of the parameters in each input set.
std::vector<program::Memory> inputsOf(const program::Program &program);

/// Adds the CPU time that this thread uses during its life to a total.
class CpuTimer {
public:
  explicit CpuTimer(double &total);
  CpuTimer(const CpuTimer &) = delete;
  CpuTimer &operator=(const CpuTimer &) = delete;
  ~CpuTimer();

private:
  double &total;
  double start;
};

} // namespace tilefuzz::harness
