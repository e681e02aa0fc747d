// What all the blocks of one launch share: global memory and the parameters.

#pragma once

#include "emulator/Emulator.h"
#include "emulator/machine/Code.h"

#include <deque>

namespace tilefuzz::emulator {

/// Memory that an access must stay inside.
struct Region {
  std::string name;
  std::span<uint8_t> bytes;
  /// The address of the first byte.
  uint64_t base = 0;
  bool isShared = false;

  /// Faults unless the access is in bounds and a multiple of `alignment`.
  uint8_t *at(uint64_t address, uint64_t size, uint64_t alignment) const {
    uint64_t offset = address - base;
    if (offset > bytes.size() || size > bytes.size() - offset ||
        (address & (alignment - 1)))
      reject(address, size, alignment);
    return bytes.data() + offset;
  }

private:
  [[noreturn]] void reject(uint64_t address, uint64_t size,
                           uint64_t alignment) const;
};

class Launch {
public:
  Launch(const Code &code, const program::Artifact &artifact,
         program::Memory &memory, const Options &options);

  /// The buffer that `address` is in or near.
  const Region &bufferAt(uint64_t address) const;

  const Code &code;
  const program::Artifact &artifact;
  const uint64_t stepLimit;
  uint64_t steps = 0;
  Region parameters;
  Region constants;

private:
  void checkShape() const;
  std::span<uint8_t> own(program::Bytes bytes);
  uint64_t addBuffer(std::string name, std::span<uint8_t> bytes);
  void pass(size_t index, program::Memory &memory);

  std::vector<Region> buffers;
  std::deque<program::Bytes> storage;
};

} // namespace tilefuzz::emulator
