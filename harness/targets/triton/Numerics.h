// What Triton may do to floats on each architecture.

#pragma once

#include "harness/run/Target.h"

namespace tilefuzz::harness::triton {

/// Only what Triton's documentation or the PTX ISA allows, under the default
/// options.
oracle::Contract contractFor(Arch arch);

/// The same, with the environment variables in the build's identity.
oracle::Contract contractFor(Arch arch, const TargetInfo &build);

} // namespace tilefuzz::harness::triton
