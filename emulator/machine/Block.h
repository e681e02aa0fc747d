// One block of threads: its warps, on-chip memory and barriers.

#pragma once

#include "emulator/machine/Barriers.h"
#include "emulator/machine/TensorMap.h"
#include "emulator/machine/TensorMemory.h"
#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {

class Block {
public:
  Block(Cluster &cluster, unsigned rank);
  Block(const Block &) = delete;

  /// Starts over, in the cluster that has just started.
  void start(bool forgetsTimes);
  void noticeExit(const Warp &warp);
  /// Ends what was left in flight, once all blocks of the cluster have exited.
  void drain();
  /// Stops the launch if the block ended too soon, or left something behind.
  void checkEnd() const;

  /// Another block touches this one's shared memory.
  void noticeVisit(const Moment &visit);
  std::string describe() const;
  /// One bit per warp.
  uint32_t exitedWarps() const { return exited; }
  /// Only a kernel with `usesTensorMemory` has it.
  TensorMemory &tensorMemory() { return *tensor; }
  /// Of its warps and its shared memory.
  uint64_t hash() const;

  Cluster &cluster;
  const unsigned rank;
  SharedMemory shared;
  NamedBarriers barriers;
  /// By shared address.
  std::map<uint32_t, MBarrier> mbarriers;
  TensorMapFences tensorMaps;
  std::vector<Warp> warps;

private:
  std::unique_ptr<TensorMemory> tensor;
  uint32_t exited = 0;
  LastUses visits;
};

} // namespace tilefuzz::emulator
