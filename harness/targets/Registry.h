// The targets that `--target` can name.

#pragma once

#include "harness/targets/Target.h"

namespace tilefuzz::harness {

/// Throws InputError for a bad choice, and EnvironmentError when the compiler
/// cannot be started.
std::unique_ptr<Target> openTarget(const TargetChoice &choice);

/// The architecture to compile for when the user names none and the GPU has
/// `gpuArch`.
int archForGpu(std::string_view spec, int gpuArch);

} // namespace tilefuzz::harness
