// Lays out all the memory of one launch in a single block, with a guard zone
// around each buffer, so that one copy each way serves the launch.

#pragma once

#include "program/Artifact.h"

#include <optional>

namespace tilefuzz::harness {

class Arena {
public:
  static constexpr uint64_t guardBytes = 4096;
  /// As any float it is NaN or huge, so that a stray read shows too.
  static constexpr uint8_t guardByte = 0x7F;

  Arena(const std::vector<program::Argument> &arguments,
        const program::Memory &memory);

  /// The block, to be copied to the device and back.
  program::Bytes image;

  /// The value of each argument, for a block at the address `base`. That of a
  /// tensor map is its array's address.
  std::vector<uint64_t> argumentValues(uint64_t base) const;

  /// Where the image shows a write to a guard zone, if it does.
  std::optional<std::string> findDamage() const;

  void copyBuffersTo(program::Memory &memory) const;

private:
  struct Region {
    uint64_t offset;
    uint64_t size;
    /// None for scratch memory.
    std::optional<uint32_t> parameter;
  };
  struct Slot {
    uint64_t value;
    bool isOffset;
  };
  std::vector<Region> regions;
  std::vector<Slot> slots;

  uint64_t place(const program::Bytes &contents,
                 std::optional<uint32_t> parameter);
};

} // namespace tilefuzz::harness
