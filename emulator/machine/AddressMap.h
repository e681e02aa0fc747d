// Where each state space and each buffer lies among generic addresses.
//
// The 64-bit space is cut into regions far larger than any buffer. The first
// few are windows on the state spaces; every other has one global buffer at its
// middle, so that a stray address still says which buffer it strayed from.

#pragma once

#include "emulator/ptx/Type.h"
#include "program/Artifact.h"

namespace tilefuzz::emulator {

inline constexpr unsigned regionBits = 40;
inline constexpr uint64_t firstBufferRegion = 8;

/// Hardware reserves the shared addresses below this one.
inline constexpr uint64_t sharedBase = 1024;

/// What `cvta` adds to an address in `space`.
constexpr uint64_t windowOf(Space space) {
  return space == Space::Global ? 0 : uint64_t(space) << regionBits;
}

/// The space whose window holds `address`.
constexpr Space spaceOfGeneric(uint64_t address) {
  uint64_t region = address >> regionBits;
  return region >= uint64_t(Space::Shared) && region <= uint64_t(Space::Param)
             ? Space(region)
             : Space::Global;
}

/// Aligned as devices promise, and no further.
constexpr uint64_t bufferAddress(uint64_t index) {
  return ((firstBufferRegion + index) << regionBits) +
         (uint64_t{1} << (regionBits - 1)) + program::bufferAlignment;
}

} // namespace tilefuzz::emulator
