// An Artifact in a file, with all that is needed to run and judge it on a
// machine that lacks its compiler.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

inline constexpr std::string_view artifactSuffix = ".artifact.json";

/// What a GPU wrote, for the emulator to be held to bit for bit.
struct Recording {
  std::string gpu;
  std::vector<program::Memory> outputs;
};

struct SavedArtifact {
  /// Where it was compiled.
  reports::Setup setup;
  oracle::Contract contract;
  program::Program program;
  program::Artifact artifact;
  std::optional<Recording> recording;

  static SavedArtifact from(const Rig &rig, const program::Program &program,
                            const program::Artifact &artifact);
  /// Throws InputError.
  static SavedArtifact load(const std::filesystem::path &path);

  std::string render() const;
};

} // namespace tilefuzz::harness
