// What Pallas may do to floats when XLA compiles it.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::harness::pallas {

oracle::Contract contractInXla(int arch);

/// The same IR in a Triton of its own, whose libdevice flushes subnormals.
oracle::Contract contractInTriton(int arch);

} // namespace tilefuzz::harness::pallas
