// Finds the reads of on-chip memory that could have seen another value.
//
// Tile compilers race on purpose: several warps store one replicated value, and
// wide loads fetch lanes that nobody uses. So a conflict is not yet a race. For
// each byte that a read could legally have seen otherwise, the detector notes
// that `Alternative`. The launch is then replayed with the alternatives in
// place, and there is a race only if its outputs change.
//
// Tainting racy values would need no replay, but it over-approximates (half of
// a packed register, a row of an `mma` that is never stored), and it would cost
// every instruction something. A replay costs only the launches with conflicts.

#pragma once

#include "emulator/machine/Timeline.h"

namespace tilefuzz::emulator {

/// Watches one memory, of which a `Cell` is the least that can be written.
template <class Cell>
class RaceDetector {
public:
  /// The memory has `size` bytes, from the address `base` on.
  RaceDetector(const Code &code, Timeline &timeline, uint64_t base,
               size_t size);

  void forget();

  /// `value` is what the read saw.
  void read(const Access &access, uint32_t offset,
            std::span<const uint8_t> value);
  /// Ends an asynchronous read.
  void finishRead(const Access &access, uint32_t offset, uint32_t size);
  void write(const Access &access, uint32_t offset, const uint8_t *before,
             std::span<const uint8_t> value);
  /// An atomic or volatile write, which races with nothing.
  void writeAtomically(uint32_t offset, uint32_t size);

private:
  /// The last write to a cell.
  struct Write {
    Time time = 0;
    uint32_t instruction : 27 = 0;
    uint32_t proxy : 2 = 0;
    /// Whether `overwritten` is from a write that could have come last, and
    /// whether only for want of a proxy fence.
    uint32_t isContested : 1 = 0;
    uint32_t lacksFence : 1 = 0;
    /// Whether other warps of its block have since stored the same value, in no
    /// order with it.
    uint32_t isRepeated : 1 = 0;
    Cell overwritten = 0;
    Agent agent = 0;
  };
  struct Read {
    Time start = 0;
    Time end = 0;
  };
  /// One agent's last read of each word, in one proxy.
  struct Reader {
    Agent agent;
    Proxy proxy;
    std::vector<Read> reads;
    /// No read ends later.
    Time latest = 0;
  };
  static constexpr uint32_t wordBytes = 4;

  Reader &readerOf(const Access &access);
  bool mayMiss(const Access &read, const Write &write) const;
  void checkWrites(const Access &access, uint32_t offset,
                   std::span<const uint8_t> value);
  void checkReads(const Access &access, uint32_t offset, const uint8_t *before,
                  std::span<const uint8_t> value);

  const Code &code;
  Timeline &timeline;
  const uint64_t base;
  std::vector<Write> writes;
  /// Per word, a time after which its writes need no closer look.
  std::vector<Time> settled;
  /// Per word, its last write in the generic proxy.
  std::vector<Time> generic;
  std::vector<Reader> readers;
  /// The index of the one that read last.
  size_t lastReader = 0;
};

extern template class RaceDetector<uint8_t>;
extern template class RaceDetector<uint32_t>;

} // namespace tilefuzz::emulator
