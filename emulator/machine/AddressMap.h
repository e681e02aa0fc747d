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

/// As on a GPU, where compilers count on it, the bits of a shared address from
/// this one up are the rank of its block in the cluster.
inline constexpr unsigned rankShift = 24;
inline constexpr unsigned maxClusterBlocks = 16;

constexpr uint32_t windowOfRank(unsigned rank) { return rank << rankShift; }
constexpr unsigned rankOf(uint64_t address) {
  return uint32_t(address) >> rankShift;
}
/// The same place in another block.
constexpr uint32_t inRank(uint32_t address, unsigned rank) {
  return (address & lowBits(rankShift)) | windowOfRank(rank);
}

/// No PTX address reaches tensor memory. Here it lies above all shared memory,
/// lane after lane, with its block's rank in the same bits.
inline constexpr uint64_t tensorBase = uint64_t{1} << 32;
inline constexpr uint32_t tensorLanes = 128;
inline constexpr uint32_t tensorColumns = 512;

struct Location {
  /// Never generic, and `Shared` for the shared memory of any block.
  Space space;
  uint64_t address;

  bool operator==(const Location &) const = default;
};

/// What `cvta` adds to an address in `space`.
constexpr uint64_t windowOf(Space space) {
  if (space == Space::Cluster)
    space = Space::Shared;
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
