// A block's shared memory or its tensor memory, with what watches it.

#pragma once

#include "emulator/machine/Launch.h"
#include "emulator/machine/RaceDetector.h"

namespace tilefuzz::emulator {

template <class Cell>
class OnChipMemory : public Region {
public:
  OnChipMemory(const Launch &launch, Timeline &timeline, Region region,
               size_t size)
      : Region(std::move(region)), storage(size) {
    bytes = storage;
    if (!launch.variation.isReplay())
      races.emplace(launch.code, timeline, base, size);
    if (launch.options.findsUnwritten)
      isWritten.resize(size / 4 + 1);
  }
  OnChipMemory(const OnChipMemory &) = delete;

  /// Leaves garbage in these bytes, as a new owner finds them.
  void wipe(size_t offset, size_t size) {
    std::fill_n(storage.data() + offset, size, garbageByte);
    markWritten(offset, size, false);
  }
  void markWritten(size_t offset, size_t size, bool is = true) {
    if (!isWritten.empty())
      std::fill_n(&isWritten[offset / 4], (size + 3) / 4, is);
  }
  /// Ends an asynchronous read.
  void finishRead(const Access &access, uint64_t address, uint32_t size) {
    if (races)
      races->finishRead(access, address - base, size);
  }

  /// Empty in a replay.
  std::optional<RaceDetector<Cell>> races;
  /// For each word, if the launch looks for unwritten ones.
  std::vector<uint8_t> isWritten;

private:
  std::vector<uint8_t> storage;
};

using SharedMemory = OnChipMemory<uint8_t>;

} // namespace tilefuzz::emulator
