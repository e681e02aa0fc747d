// Gives other values, in a replay, to the reads that raced or saw unwritten
// memory, and words the report for the first of them.

#pragma once

#include "emulator/machine/Region.h"
#include "emulator/machine/Variation.h"

namespace tilefuzz::emulator {

class Cluster;

/// Of one execution of an instruction. `value` is what it read at `address`.
struct DoubtfulReads {
  /// Outside a replay, it only notes that the instruction reads such memory.
  /// `isWritten` is by word, or null where the contents tell.
  void fillUnwritten(const Region &region, const uint8_t *isWritten,
                     uint64_t address, std::span<uint8_t> value) const;
  void substitute(const Region &region, Time time, uint64_t address,
                  std::span<uint8_t> value) const;

  Cluster &cluster;
  const Instruction &instruction;
  Agent agent;
};

} // namespace tilefuzz::emulator
