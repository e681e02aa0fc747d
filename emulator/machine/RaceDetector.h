// Finds the shared-memory reads that could have seen another value.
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
//
// Order is tracked by vector clocks over one counter, which ticks once for each
// instruction that touches memory and so names it again in a replay.

#pragma once

#include "emulator/machine/Variation.h"

namespace tilefuzz::emulator {

/// Tensor loads land as if this further warp wrote them, so that not even the
/// warp that started one is ordered after it without waiting.
inline constexpr unsigned copyEngine = maxWarps;

/// For each warp, the time up to which its accesses are known to be over.
struct Clock {
  std::array<Time, copyEngine + 1> times = {};

  void join(const Clock &other);
};

/// One execution of an instruction by one warp.
struct Access {
  /// Of an asynchronous read that has not been waited for.
  static constexpr Time unfinished = ~Time{0};

  const Instruction *instruction = nullptr;
  unsigned warp = 0;
  Time start = 0;
  Time end = 0;
  /// What the access is ordered after.
  const Clock *after = nullptr;
  /// Everything up to this time is ordered before it, copy engine aside.
  Time horizon = 0;
};

class RaceDetector {
public:
  /// In a replay it only keeps the time.
  RaceDetector(const Code &code, unsigned warps, bool isReplay);

  /// Forgets the previous block.
  void startBlock(uint64_t index);
  Time now() const { return time; }
  Time tick() { return ++time; }
  Time sinceStart(Time moment) const { return moment - blockStart; }
  /// The launch has all the alternatives that it will try.
  void stopNoting() { mostAlternatives = 0; }
  Access begin(const Instruction &instruction, unsigned warp,
               const Clock &after);

  /// `value` is what the read saw.
  void read(const Access &access, uint32_t offset,
            std::span<const uint8_t> value);
  /// Ends an asynchronous read.
  void finishRead(const Access &access, uint32_t offset, uint32_t size);
  void write(const Access &access, uint32_t offset, const uint8_t *before,
             std::span<const uint8_t> value);
  /// An atomic or volatile write, which races with nothing.
  void writeAtomically(uint32_t offset, uint32_t size);

  /// What a launch that was observed could have read instead.
  Alternatives alternatives;

private:
  /// The last write to a byte.
  struct Write {
    Time time = 0;
    uint32_t instruction = 0;
    uint8_t warp = 0;
    uint8_t overwritten = 0;
    /// Whether `overwritten` is from a write that could have come last.
    bool contested = false;
  };
  /// The last read of a word by one warp.
  struct Read {
    Time start = 0;
    Time end = 0;
  };
  static constexpr uint32_t wordBytes = 4;

  void checkWrites(const Access &access, uint32_t offset,
                   std::span<const uint8_t> value);
  void checkReads(const Access &access, uint32_t offset, const uint8_t *before,
                  std::span<const uint8_t> value);
  void note(Time read, uint32_t offset, const Alternative &alternative);

  const Code &code;
  const unsigned warps;
  const bool isReplay;
  uint64_t block = 0;
  size_t mostAlternatives = maxAlternatives;
  Time time = 0;
  Time blockStart = 0;
  std::vector<Write> writes;
  /// Per word, a time after which its writes need no closer look.
  std::vector<Time> settled;
  /// Indexed by word, then warp.
  std::vector<Read> reads;
};

} // namespace tilefuzz::emulator
