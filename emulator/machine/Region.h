// Memory that an access must stay inside.

#pragma once

#include "emulator/ptx/Type.h"

#include <span>
#include <string>

namespace tilefuzz::emulator {

struct Region {
  std::string name;
  std::span<uint8_t> bytes;
  /// The address of the first byte.
  uint64_t base = 0;
  Space space = Space::Global;

  bool holds(uint64_t address, uint64_t size) const {
    uint64_t offset = address - base;
    return offset <= bytes.size() && size <= bytes.size() - offset;
  }
  /// Faults unless the access is in bounds and a multiple of `alignment`.
  uint8_t *at(uint64_t address, uint64_t size, uint64_t alignment) const {
    if (!holds(address, size) || (address & (alignment - 1)))
      reject(address, size, alignment);
    return bytes.data() + (address - base);
  }
  /// "byte offset 12 of buffer 0".
  std::string describe(uint64_t address) const;

private:
  [[noreturn]] void reject(uint64_t address, uint64_t size,
                           uint64_t alignment) const;
};

} // namespace tilefuzz::emulator
