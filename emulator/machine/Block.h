// One block of threads: its warps, shared memory and barriers.

#pragma once

#include "emulator/machine/Barriers.h"
#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {

/// Its storage serves every block of the grid, one after another.
class Block {
public:
  /// See `RaceDetector` for `replayed`.
  Block(Launch &launch, const Alternatives *replayed);
  Block(const Block &) = delete;

  /// Runs the block at `position` in the grid to its end.
  void run(std::array<uint32_t, 3> position);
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

private:
  void reset();
  void giveTurns();
  void giveTurn(Warp &warp);
  std::string describeBlock() const;
  [[noreturn]] void stopAll(Outcome::Status status,
                            std::string_view cause) const;

  std::vector<uint8_t> sharedBytes;
  std::array<uint32_t, 3> coordinates = {};
  uint32_t exited = 0;
};

} // namespace tilefuzz::emulator
