// What Triton may do to floats on each architecture.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::harness::triton {

/// Only what Triton's documentation or the PTX ISA allows, under the default
/// options.
oracle::Contract contractFor(int arch);

/// Whether the sums of this architecture's tensor cores are known. If not, the
/// contract is looser on dots.
inline bool hasKnownTensorCores(int arch) { return arch >= 80 && arch <= 90; }

} // namespace tilefuzz::harness::triton
