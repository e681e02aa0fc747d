// The builds of the in-tree compiler that a guided campaign uses, and which of
// them a failure belongs to.

#pragma once

#include "generator/Generator.h"
#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// The ordinary compiler on each architecture, or on that of `choice`, and then
/// the sanitized one on each. Throws InputError and EnvironmentError.
std::vector<Rig> openGuidedRigs(RigChoice choice);

/// Starts the fuzz target as a worker that compiles as `choice` says.
Command fuzzerCommand(const RigChoice &choice,
                      const generator::Options &generator, bool variesPasses);

/// The ordinary rig of the architecture that `program` names.
size_t ownRig(std::span<Rig> rigs, const program::Program &program);

/// Gives the first of the rigs that repeats a failure of the fuzz target, and
/// puts its trial in `failing`. So a bug of every build and architecture makes
/// one finding, and a sanitizer's report makes one of the sanitized build.
size_t attribute(std::span<Rig> rigs, FailingCase &failing);

} // namespace tilefuzz::harness
