// The tensor memory of a block: 128 lanes of 512 words, allocated by columns.

#pragma once

#include "emulator/machine/AddressMap.h"
#include "emulator/machine/OnChipMemory.h"

namespace tilefuzz::emulator {

struct TensorAddress {
  /// PTX keeps the lane in the upper half of a word.
  static TensorAddress of(uint32_t word) { return {word >> 16, word & 0xFFFF}; }
  TensorAddress plus(uint32_t lanes, uint32_t columns) const {
    return {lane + lanes, column + columns};
  }

  uint32_t lane, column;
};

class TensorMemory : public OnChipMemory<uint32_t> {
public:
  /// A warp's loads and stores reach only so many lanes.
  static constexpr uint32_t lanesPerQuarter = tensorLanes / 4;

  TensorMemory(const Launch &launch, Timeline &timeline, unsigned rank);

  void start();
  /// Gives the first column, or nothing while there is no room.
  std::optional<uint32_t> allocate(uint32_t count, const Instruction &by);
  /// Faults unless exactly these columns are one allocation. Gives its uses.
  LastUses free(uint32_t first, uint32_t count);
  void forbidAllocation() { mayAllocate = false; }
  /// To be called when the block has ended.
  void checkAllFree() const;

  /// Faults unless `count` words are allocated from `at` on.
  Location locate(TensorAddress at, uint32_t count, const Moment &use);

private:
  struct Allocation {
    uint32_t count;
    const Instruction *by;
    LastUses uses;
  };

  /// By first column.
  std::map<uint32_t, Allocation> allocations;
  /// An allocation may not be larger than the one before it.
  uint32_t mostColumns = tensorColumns;
  bool mayAllocate = true;
};

} // namespace tilefuzz::emulator
