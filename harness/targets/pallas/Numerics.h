// What Pallas may do to floats when XLA compiles it.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::harness::pallas {

/// Nothing for an architecture that has not been checked.
std::optional<oracle::Contract> contractInXla(int arch);

/// The same IR in a Triton of its own, whose libdevice flushes subnormals.
std::optional<oracle::Contract> contractInTriton(int arch);

} // namespace tilefuzz::harness::pallas
