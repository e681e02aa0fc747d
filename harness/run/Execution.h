// What came of some launches, and how their memory travels to and from the
// worker that ran them.

#pragma once

#include "harness/workers/Failure.h"
#include "program/Artifact.h"

namespace tilefuzz::harness {

struct Execution {
  /// Of the launch after the last of `outputs`. An emulator that cannot run the
  /// kernel gives `inconclusive`.
  std::optional<Failure> failure;
  /// The memory after each launch that ended.
  std::vector<program::Memory> outputs;
  /// The emulator's note that a GPU may differ from it in the last bits.
  bool isApproximate = false;
  /// The GPU's driver compiled the PTX, since there was no cubin that it could
  /// load. So neither the target's ptxas nor its options had any effect.
  bool usedDriverJit = false;
  double cpuSeconds = 0;
};

/// The kind of a launch's failure, as a worker states it or as the
/// driver's name for the error shows.
program::FailureKind kindIn(const Reply &reply);

/// An array for each launch, with base64 for each parameter. Where `known` has
/// the same bytes in the same place, null stands for them. Without `known`, a
/// launch that repeats an earlier one is that one's index. With an
/// `attachment`, the bytes are appended to it, and their count stands for them.
llvm::json::Value encodeLaunches(llvm::ArrayRef<program::Memory> launches,
                                 llvm::ArrayRef<program::Memory> known = {},
                                 std::string *attachment = nullptr);

/// Gives nothing when `value` is malformed, or its sizes are not those of a
/// `known` that is given.
std::optional<std::vector<program::Memory>>
decodeLaunches(const llvm::json::Value *value,
               llvm::ArrayRef<program::Memory> known = {},
               std::optional<std::string_view> attachment = std::nullopt);

} // namespace tilefuzz::harness
