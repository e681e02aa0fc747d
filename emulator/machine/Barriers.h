// The state of named barriers, the cluster barrier and mbarriers.

#pragma once

#include "emulator/machine/Clock.h"

#include <functional>

namespace tilefuzz::emulator {

class Block;

class NamedBarriers {
public:
  /// How many threads came with a true predicate, and how many came.
  struct Votes {
    uint32_t ayes = 0;
    uint32_t voters = 0;
  };
  struct Arrival {
    uint32_t barrier;
    /// Empty for all the threads that have not exited.
    std::optional<uint32_t> threads;
    Votes votes = {};
  };

  void arrive(Warp &warp, const Arrival &arrival);
  /// Arrives at the first call, and is empty until the barrier has opened.
  std::optional<Votes> arriveAndWait(Warp &warp, const Arrival &arrival);
  /// Opens the barriers that lacked only warps which have since exited.
  void noticeExits(Block &block);

private:
  struct Barrier {
    uint32_t arrivals = 0;
    std::optional<uint32_t> threads;
    /// One bit per warp.
    uint32_t waiting = 0;
    Votes votes;
    Clock clock;
  };

  void openIfComplete(Block &block, Barrier &barrier);

  std::array<Barrier, 16> barriers;
  /// Warps between arriving and leaving, and what the opened ones take along.
  uint32_t waiting = 0;
  std::array<std::optional<Votes>, maxWarps> released;
};

class ClusterBarrier {
public:
  void arrive(Warp &warp);
  /// False until the phase of the warp's arrival is complete.
  bool wait(Warp &warp);
  void noticeExit(Warp &warp);

private:
  void openIfComplete(const Warp &last);

  uint64_t phase = 0;
  unsigned arrivals = 0;
  /// By warp, until it has waited: the phase in which it arrived.
  std::map<Agent, uint64_t> arrived;
  Clock arrivedClock;
  Clock completedClock;
};

class MBarrier {
public:
  /// `serial` others of the cluster were initialised before it.
  MBarrier(uint32_t count, const Moment &initialised, unsigned serial)
      : serial(serial), initialised(initialised), expected(count),
        pending(count) {}

  const unsigned serial;

  /// These stop the launch unless what comes `after` follows the
  /// initialisation, or all uses.
  void use(const Moment &moment, const Clock &after);
  void checkUnused(const Clock &after) const;

  /// How many phases have completed.
  uint64_t phase() const { return completedPhases; }
  /// Whether the phase with the parity of `awaited` is over. If so, the warp
  /// comes after all that arrived in it.
  bool test(Warp &warp, uint32_t awaited);

  void arrive(uint32_t count, const Clock &arriving);
  void addPending(uint32_t count) { pending += count; }
  /// Negative when bytes have arrived.
  void expectBytes(int64_t bytes);
  /// A copy has landed, at `landed`.
  void completeBytes(int64_t bytes, const Clock &landed);

  /// Holds asynchronous work that signals this barrier until somebody waits.
  void defer(std::function<void(MBarrier &)> work);
  /// Does the work that nobody waited for, so that its conflicts are seen.
  void drain();

private:
  /// Does deferred work, oldest first, until the current phase completes.
  void catchUp();
  void advanceIfComplete();

  Moment initialised;
  LastUses uses;
  /// The waits that saw the last phase end. The next may only end after them.
  LastUses waits;
  int64_t expected;
  int64_t pending;
  int64_t pendingBytes = 0;
  uint64_t completedPhases = 0;
  Clock arrivedClock;
  Clock completedClock;
  std::vector<std::function<void(MBarrier &)>> deferred;
};

} // namespace tilefuzz::emulator
