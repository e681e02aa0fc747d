// Runs a saved Artifact again, without its compiler.

#pragma once

#include "harness/run/SavedArtifact.h"

namespace tilefuzz::harness {

struct Replay {
  Trial trial;
  /// Whether the emulator's outputs were held to a GPU's recorded ones.
  bool wasCompared = false;
  /// Where they first differ, if they do.
  std::optional<std::string> difference;
};

/// For a GPU, the PTX is assembled here when the artifact has no cubin or
/// `optimizePtx` is off.
Replay replay(const SavedArtifact &saved, Device &device, bool optimizePtx);

} // namespace tilefuzz::harness
