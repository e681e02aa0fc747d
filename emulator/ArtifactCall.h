// Turns an artifact's arguments into a call.

#pragma once

#include "emulator/Emulator.h"

#include <deque>
#include <map>

namespace tilefuzz::emulator {

/// Owns the scratch memory of its call.
class ArtifactCall {
public:
  /// The kernel's own `variables` take the first regions of global memory.
  ArtifactCall(const program::Artifact &artifact, size_t variables,
               program::Memory &memory);

  Call call;

private:
  uint64_t valueOf(size_t index, const program::Argument &argument,
                   program::Memory &memory);
  uint64_t add(std::string name, std::span<uint8_t> bytes);

  uint64_t firstFree;
  /// By parameter.
  std::map<uint32_t, uint64_t> addresses;
  std::deque<program::Bytes> scratch;
};

} // namespace tilefuzz::emulator
