// The blocks that run together and see each other's shared memory. Without
// clusters, each block is one.

#pragma once

#include "emulator/machine/Block.h"
#include "emulator/machine/BulkStores.h"

namespace tilefuzz::emulator {

/// Its storage serves many clusters of the grid, one after another.
class Cluster {
public:
  enum class State {
    Ended,
    Busy,
    /// It polls global memory, and changes none.
    Waiting,
    /// It will go round in a circle until global memory changes.
    Stuck,
  };

  Cluster(Launch &launch, uint64_t &changes);
  Cluster(const Cluster &) = delete;

  /// Becomes the cluster that `index` others precede.
  void start(uint64_t index);
  /// Runs for a short while.
  State resume();
  Observations takeObservations();
  /// Adds where each warp is to `message`.
  Stop stopAll(Outcome::Status status, std::string message) const;

  uint64_t index() const { return timeline.cluster(); }
  /// Faults if there is none.
  Block &blockOfRank(unsigned rank);
  unsigned liveWarps() const { return live; }
  /// "warp 2", and its block if the cluster has several.
  std::string describeAgent(Agent agent) const;

  Launch &launch;
  Timeline timeline;
  /// What an atomic on shared memory is ordered after.
  Clock atomics;
  /// The same for a flag in global memory, by its address.
  std::unordered_map<uint64_t, Clock> flags;
  ClusterBarrier barrier;
  BulkStores stores;
  unsigned mbarriersMade = 0;
  std::deque<Block> blocks;
  Observations seen;

  uint64_t steps = 0;
  /// No warp's turn goes past this step.
  uint64_t lastStep = 0;
  /// Counts the stores that changed global memory, of all clusters of this
  /// thread.
  uint64_t &changes;
  /// Counts the atomic or volatile reads of global memory that are used.
  uint64_t polls = 0;

private:
  /// Brent's search for a cycle, among the cluster's states.
  struct Circle {
    uint64_t changes = 0;
    uint64_t remembered = 0;
    uint64_t length = 0;
    bool isClosed = false;
  };

  void runSlice();
  void giveTurns();
  void giveTurn(Warp &warp);
  bool goesInCircles();

  unsigned live = 0;
  uint64_t slices = 0;
  Circle circle;
};

} // namespace tilefuzz::emulator
