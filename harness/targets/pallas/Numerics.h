// What Pallas may do to floats when XLA compiles it.

#pragma once

#include "harness/run/Architecture.h"

namespace tilefuzz::harness::pallas {

oracle::Contract contractInXla(Arch arch);

/// The same IR in a Triton of its own, whose libdevice flushes subnormals.
oracle::Contract contractInTriton(Arch arch);

} // namespace tilefuzz::harness::pallas
