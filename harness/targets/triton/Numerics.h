// What Triton may do to floats on each architecture.

#pragma once

#include "harness/run/Architecture.h"

namespace tilefuzz::harness::triton {

/// Only what Triton's documentation or the PTX ISA allows, under the default
/// options.
oracle::Contract contractFor(Arch arch);

} // namespace tilefuzz::harness::triton
