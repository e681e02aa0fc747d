// How soon a default campaign on the emulator finds each planted fault, and how
// soon it would with a fixed tolerance in place of the oracle.

#pragma once

#include "bench/Tolerance.h"
#include "program/Verdict.h"

namespace tilefuzz::bench {

struct Find {
  /// How many programs it took, this one included.
  int64_t programs = 0;
  program::Verdict verdict = program::Verdict::Mismatch;
  std::string message;
  uint64_t seed = 0;
  program::Program program;
};

struct SoughtFault {
  std::string name;
  std::optional<Find> byOracle;
  /// Every failure but a wrong value counts for the tolerance too.
  std::optional<Find> byTolerance;
  /// The first failures of its running kernels, in their order.
  std::vector<Find> ofKernels;
};

struct FaultSearchOptions {
  /// As for `tilefuzz fuzz`.
  uint64_t seed = 1;
  /// With none, all.
  std::vector<std::string> faults;
  int64_t cap = 5000;
  /// Goes on until each fault that lets programs compile has this many
  /// `ofKernels`.
  size_t kernelFinds = 0;
  /// By the clock. Zero for no limit.
  double seconds = 0;
  int jobs = 1;
  int arch = 90;
  /// For one compile, in CPU seconds. Zero means the target's own.
  double timeout = 0;
  Tolerance tolerance = {1e-2, 1e-2};
  /// Whether to believe the compiler's list of the faults that a program would
  /// set off, and spare the compiles with any other.
  bool usesDryRun = true;
};

struct FaultSearch {
  std::vector<SoughtFault> faults;
  /// Under the cap if nothing was left to find, or the time ran out.
  int64_t programs = 0;
  /// The seeds of the programs that were seen to fail without a fault, and so
  /// find none.
  std::vector<uint64_t> failing;
};

/// The finds do not depend on `jobs`. Throws InputError, EnvironmentError and
/// Interrupted.
FaultSearch searchFaults(const FaultSearchOptions &options);

/// Of the programs that the oracle needed. A fault that was not found counts as
/// more than any, so there may be none.
std::optional<double> medianPrograms(const std::vector<SoughtFault> &faults);

} // namespace tilefuzz::bench
