// The copies and products that a warp has started and not yet waited for.

#pragma once

#include "emulator/machine/Timeline.h"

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

/// `wgmma` is computed at once, but holds its shared operands and its result
/// until the warp waits for it: a write to the first is a conflict for the race
/// detector, and a use of the second is a race outright. Moving the result is
/// no use of it, since compilers emit such moves and ptxas removes them.
class PendingProducts {
public:
  static constexpr unsigned chunkBytes = 16;

  bool isWatching() const { return !products.empty() || lastFence == Spent; }
  void fence() { lastFence = Fresh; }
  /// Stops the launch if a `wgmma` may not take these registers yet. LLVM
  /// moves arithmetic across the fence, and ptxas mends that, so a fence counts
  /// for everything up to the next commit.
  void checkFenced(std::span<const Register> operands) const;
  /// `chunks` are the addresses of the shared memory that it reads.
  void add(Warp &warp, const Access &access, std::vector<uint32_t> chunks);
  void commit();
  /// Ends all but the newest `kept` committed groups.
  void wait(Warp &warp, uint64_t kept);
  /// To be called before each instruction, if it `isWatching`.
  void observe(Warp &warp, const Instruction &instruction);

private:
  struct Product {
    Access access;
    std::vector<uint32_t> chunks;
    uint64_t group;
  };

  /// Where a register's value comes from.
  struct Origin {
    /// Of a `wgmma`.
    uint64_t group = 0;
    const Instruction *instruction = nullptr;
    /// For any other, `openGroup` at the time, if no fence covered it.
    uint64_t unfencedIn = 0;
  };
  enum Fence { None, Fresh, Spent };

  void finishUpTo(Warp &warp, uint64_t group);

  std::deque<Product> products;
  /// Groups count from 1, so that 0 is never in flight.
  uint64_t openGroup = 1;
  Fence lastFence = None;
  /// The first group that the last fence does not cover.
  uint64_t firstUnfenced = 0;
  /// By register slot.
  std::vector<Origin> origins;
};

} // namespace tilefuzz::emulator
