// One block of threads: its warps, shared memory and barriers.

#pragma once

#include "emulator/machine/Barriers.h"
#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {

/// Its storage serves many blocks of the grid, one after another.
class Block {
public:
  enum class State {
    Ended,
    Busy,
    /// It polls global memory, and changes none.
    Waiting,
    /// It will go round in a circle until global memory changes.
    Stuck,
  };

  Block(Launch &launch, uint64_t &changes);
  Block(const Block &) = delete;

  /// Becomes the block that `index` others precede.
  void start(uint64_t index);
  /// Runs for a short while.
  State resume();
  Observations takeObservations();
  /// Adds where each warp is to `message`.
  Stop stopAll(Outcome::Status status, std::string message) const;

  uint64_t index() const { return position; }
  std::string describe() const;
  /// One bit per warp.
  uint32_t exitedWarps() const { return exited; }

  Launch &launch;
  Region shared;
  RaceDetector races;
  /// What an atomic on shared memory is ordered after.
  Clock atomics;
  NamedBarriers barriers;
  /// By shared address.
  std::map<uint32_t, MBarrier> mbarriers;
  std::vector<Warp> warps;
  /// For each word of shared memory, if the launch looks for unwritten ones.
  std::vector<uint8_t> isSharedWritten;
  Observations seen;

  uint64_t steps = 0;
  /// No warp's turn goes past this step.
  uint64_t lastStep = 0;
  /// Counts the stores that changed global memory, of all blocks of this
  /// thread.
  uint64_t &changes;
  /// Counts the atomic or volatile reads of global memory that are used.
  uint64_t polls = 0;

private:
  /// Brent's search for a cycle, among the block's states.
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

  std::vector<uint8_t> sharedBytes;
  uint64_t position = 0;
  uint32_t exited = 0;
  uint64_t slices = 0;
  Circle circle;
};

} // namespace tilefuzz::emulator
