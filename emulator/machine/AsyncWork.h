// The copies and products that a warp has started and not yet waited for.

#pragma once

#include "emulator/machine/RaceDetector.h"
#include "emulator/machine/TensorMap.h"

#include <deque>

namespace tilefuzz::emulator {

/// Bounds the memory of a kernel that starts work forever and never waits.
void checkBacklog(size_t pending);

/// `cp.async` reads global memory at once, and writes shared memory only when
/// its thread waits for it.
class PendingCopies {
public:
  static constexpr unsigned maxBytes = 16;

  struct Copy {
    const Instruction *instruction;
    Clock issued;
    LaneMask lanes;
    uint32_t size;
    Lanes destinations = {};
    std::array<std::array<uint8_t, maxBytes>, warpSize> data = {};
    /// Set by `add`: which of each thread's groups, and which of all copies.
    Lanes groups = {};
    uint64_t serial = 0;
  };

  void add(const Copy &copy);
  void commit(LaneMask lanes);
  /// Lands all but the newest `kept` committed groups of each lane.
  void wait(Warp &warp, LaneMask lanes, uint64_t kept);

  uint64_t started() const { return serial; }
  /// Lands the first `count` copies ever started, committed or not.
  void landFirst(Warp &warp, LaneMask lanes, uint64_t count);

private:
  static void land(Warp &warp, Copy &copy, LaneMask lanes);
  void dropLanded();

  std::deque<Copy> copies;
  Lanes committed = {};
  uint64_t serial = 0;
};

/// A bulk store reads shared memory at once, but holds it until its thread has
/// waited for the read, and writes global memory only when that is waited for.
class PendingStores {
public:
  enum class Stage { Read, Written };

  void add(Warp &warp, unsigned lane, std::vector<BoxChunk> chunks);
  void commit(LaneMask lanes);
  /// Brings all but the newest `kept` committed groups of each lane to `stage`.
  void wait(Warp &warp, LaneMask lanes, uint64_t kept, Stage stage);
  /// Writes what is left when the block ends.
  void drain(Warp &warp);

private:
  struct Store {
    const Instruction *instruction;
    /// Empty once the read has been waited for.
    std::optional<Access> read;
    std::vector<BoxChunk> chunks;
    unsigned lane;
    uint32_t group;

    void write(Warp &warp) const;
  };

  std::vector<Store> stores;
  Lanes committed = {};
};

/// `wgmma` is computed at once, but holds its shared operands and its result
/// until the warp waits for it: a write to the first is a conflict for the race
/// detector, and a use of the second is a race outright. Moving the result is
/// no use of it, since compilers emit such moves and ptxas removes them.
class PendingProducts {
public:
  static constexpr unsigned chunkBytes = 16;

  bool empty() const { return products.empty(); }
  /// `chunks` are the offsets of the shared memory that it reads.
  void add(Warp &warp, const Access &access, std::vector<uint32_t> chunks);
  void commit() { ++openGroup; }
  /// Ends all but the newest `kept` committed groups.
  void wait(Warp &warp, uint64_t kept);
  /// To be called before each instruction, unless `empty`.
  void observe(Warp &warp, const Instruction &instruction);

private:
  struct Product {
    Access access;
    std::vector<uint32_t> chunks;
    uint64_t group;
  };

  void finishUpTo(Warp &warp, uint64_t group);

  std::deque<Product> products;
  /// Groups count from 1, so that 0 is never in flight.
  uint64_t openGroup = 1;
  /// Per register slot, the group that its value comes from.
  std::vector<uint64_t> producers;
};

} // namespace tilefuzz::emulator
