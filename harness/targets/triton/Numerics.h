// What Triton may do to floats on each architecture.

#pragma once

#include "oracle/Contract.h"

namespace tilefuzz::harness::triton {

/// Only what Triton's documentation, the stated intent of its source or the PTX
/// ISA allows. Nothing for an architecture outside sm_80 to sm_90.
std::optional<oracle::Contract> contractFor(int arch);

} // namespace tilefuzz::harness::triton
