// Decodes the entry point of a PTX module.

#pragma once

#include "emulator/machine/Code.h"
#include "program/Artifact.h"

namespace tilefuzz::emulator {

/// Fills `code`, which then points into `artifact`. Throws `Stop`.
void decodeModule(const program::Artifact &artifact, bool fuse, Code &code);

} // namespace tilefuzz::emulator
