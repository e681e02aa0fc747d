// The part of `tilefuzz run` that `--explain` adds.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

struct PrecisionReport {
  std::string text;
  /// An entry for each input set and each buffer that it writes.
  llvm::json::Array outputs;
};

/// How precise the outputs of a defined program should be under `contract`, and
/// how precise those of `trial` were. Throws InputError if there is no
/// reference.
PrecisionReport explainPrecision(const program::Program &program,
                                 const oracle::Contract &contract,
                                 const Trial &trial);

} // namespace tilefuzz::harness
