// What all the blocks of one run of a launch share.

#pragma once

#include "emulator/machine/GlobalMemory.h"
#include "emulator/machine/GlobalRaces.h"

namespace tilefuzz::emulator {

/// What stays the same when a launch is replayed.
struct Request {
  const Code &code;
  /// For its name and the shape of its blocks.
  const program::Artifact &artifact;
  const Call &call;
  const Options &options;

  unsigned warpsPerBlock() const {
    return (artifact.threads + warpSize - 1) / warpSize;
  }
  /// Clusters are counted along x first. Most are a single block.
  std::array<uint32_t, 3> blockAt(uint64_t cluster, unsigned rank) const;
  /// "block (1, 0, 0)".
  std::string describeBlock(uint64_t cluster, unsigned rank) const;
  std::string describeCluster(uint64_t cluster) const;
  /// "warp 2 of block (1, 0, 0)". `warp` counts through the cluster.
  std::string describeWarp(uint64_t cluster, unsigned warp) const;
  /// Says whose `memory` it is, if a cluster has several blocks.
  std::string nameOnChip(std::string_view memory, unsigned rank) const;
};

class Launch : public Request {
public:
  /// `globalRaces` may be null.
  Launch(const Request &request, GlobalMemory &memory,
         const Variation &variation, GlobalRaces *globalRaces);

  const Agents agents;
  GlobalMemory &memory;
  const Variation &variation;
  GlobalRaces *const globalRaces;
  Region parameters;
  Region constants;

  /// Takes a cluster that has not started out of the grid, and gives its index.
  std::function<std::optional<uint64_t>()> cancelCluster;

  /// Of the clusters that have ended or paused.
  std::atomic<uint64_t> steps = 0;
  Observations seen;

private:
  void checkShape() const;

  program::Bytes parameterBytes;
  program::Bytes constantBytes;
};

} // namespace tilefuzz::emulator
