// The memory of launches, as it travels to and from a device's worker.

#pragma once

#include "program/Artifact.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::harness {

/// The message of a launch for which the driver found no memory.
inline constexpr const char *outOfGpuMemory =
    "the kernel needs more local memory than the GPU has";

/// An array for each launch, with base64 for each parameter. Where `known` has
/// the same bytes in the same place, null stands for them. Without `known`, a
/// launch that repeats an earlier one is that one's index.
llvm::json::Value encodeLaunches(llvm::ArrayRef<program::Memory> launches,
                                 llvm::ArrayRef<program::Memory> known = {});

/// Gives nothing when `value` is malformed, or its sizes are not those of a
/// `known` that is given.
std::optional<std::vector<program::Memory>>
decodeLaunches(const llvm::json::Value *value,
               llvm::ArrayRef<program::Memory> known = {});

} // namespace tilefuzz::harness
