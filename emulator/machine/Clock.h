// Vector clocks: which accesses of a cluster are known to be over.
//
// One counter ticks for each instruction that touches memory, so a time also
// names that instruction again in a replay. Asynchronous work has entries of
// its own, which only the right wait advances. If warp 0 starts a `tcgen05.mma`
// at time 7 and then meets warp 1 at a barrier, warp 1 learns that warp 0's
// threads are past 7, but nothing of warp 0's pipe.

#pragma once

#include "emulator/machine/Code.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace tilefuzz::emulator {

using Time = uint32_t;
/// An entry of a clock.
using Agent = uint16_t;

/// The entries that each warp has.
enum class Unit : uint8_t {
  Threads,
  /// Those of its threads' accesses that a `fence.proxy.async` has followed.
  Fenced,
  /// Those that such a fence or a barrier has followed. The ISA says that a
  /// barrier waits until they are performed, so no later write overtakes them.
  Performed,
  /// Its `tcgen05.mma` and `tcgen05.cp`, which run in order.
  Pipe,
  /// Those of them that a `tcgen05.fence::before_thread_sync` has followed.
  FencedPipe,
  TensorLoads,
  TensorStores,
};

/// Numbers the entries. Those of threads come first, block after block.
class Agents {
public:
  Agents(unsigned blocks, unsigned blockWarps, const Code &code)
      : warps(blocks * blockWarps), blockWarps(blockWarps),
        firstEngine(of(warps, code.usesTensorMemory ? Unit::TensorStores
                                                    : Unit::Performed)),
        engines(code.hasLandings ? 32 : 0) {}

  Agent of(unsigned warp, Unit unit) const {
    return unsigned(unit) * warps + warp;
  }
  unsigned warpOf(Agent agent) const { return agent % warps; }
  size_t count() const { return firstEngine + engines; }

  /// Bulk loads land as if a copy engine wrote them, so that not even the warp
  /// that started one is ordered after it without waiting. Each mbarrier has
  /// its own, until there are too many.
  Agent engine(unsigned mbarrier) const {
    return firstEngine + mbarrier % engines;
  }
  bool isEngine(Agent agent) const { return agent >= firstEngine; }

  /// Of the cluster, and of each of its blocks.
  const unsigned warps;
  const unsigned blockWarps;

private:
  const Agent firstEngine;
  const unsigned engines;
};

/// One execution of an instruction.
struct Moment {
  const Instruction *instruction = nullptr;
  Agent agent = 0;
  Time time = 0;
};

struct Clock {
  /// Empty until something is known.
  llvm::SmallVector<Time, 25> times;

  void join(const Clock &other) {
    if (times.empty())
      times = other.times;
    for (size_t agent = 0; agent < other.times.size(); ++agent)
      times[agent] = std::max(times[agent], other.times[agent]);
  }
  bool isAfter(const Moment &moment) const {
    return moment.time <= times[moment.agent];
  }
};

/// Each agent's last use of something.
class LastUses {
public:
  bool empty() const { return uses.empty(); }
  void add(const Moment &use) {
    auto *own = std::ranges::find(uses, use.agent, &Moment::agent);
    (own == uses.end() ? uses.emplace_back() : *own) = use;
  }
  /// One that `clock` does not know to be over, or null.
  const Moment *notBefore(const Clock &clock) const {
    const auto *found = std::ranges::find_if(
        uses, [&](const Moment &use) { return !clock.isAfter(use); });
    return found == uses.end() ? nullptr : found;
  }

private:
  llvm::SmallVector<Moment, 0> uses;
};

} // namespace tilefuzz::emulator
