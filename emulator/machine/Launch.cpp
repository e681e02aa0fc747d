// Checks a launch's shape, names its parts, and fills in its parameters.

#include "emulator/machine/Launch.h"

#include "emulator/machine/AddressMap.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::emulator {

std::array<uint32_t, 3> Request::blockAt(uint64_t cluster,
                                         unsigned rank) const {
  uint64_t index = cluster * artifact.cluster + rank;
  auto [width, height, depth] = call.grid;
  return {uint32_t(index % width), uint32_t(index / width % height),
          uint32_t(index / width / height)};
}

std::string Request::describeBlock(uint64_t cluster, unsigned rank) const {
  auto [x, y, z] = blockAt(cluster, rank);
  return fmt::format("block ({}, {}, {})", x, y, z);
}

std::string Request::describeCluster(uint64_t cluster) const {
  return (artifact.cluster == 1 ? "" : "the cluster of ") +
         describeBlock(cluster, 0);
}

std::string Request::describeWarp(uint64_t cluster, unsigned warp) const {
  return fmt::format("warp {} of {}", warp % warpsPerBlock(),
                     describeBlock(cluster, warp / warpsPerBlock()));
}

std::string Request::nameOnChip(std::string_view memory, unsigned rank) const {
  return artifact.cluster == 1
             ? std::string(memory)
             : fmt::format("the {} of cluster rank {}", memory, rank);
}

Launch::Launch(const Request &request, GlobalMemory &memory,
               const Variation &variation, GlobalRaces *globalRaces)
    : Request(request), agents(artifact.cluster, warpsPerBlock(), code),
      memory(memory), variation(variation), globalRaces(globalRaces),
      parameterBytes(code.parameterBytes), constantBytes(code.constBytes) {
  checkShape();
  parameters = {"param memory", parameterBytes};
  constants = {"const memory", constantBytes};
  for (auto [index, value, parameter] :
       llvm::enumerate(call.arguments, code.parameters)) {
    if (value.size() > parameter.bytes)
      refuse("argument {} has {} bytes, but its parameter has {}", index,
             value.size(), parameter.bytes);
    std::ranges::copy(value, parameterBytes.data() + parameter.offset);
  }
}

void Launch::checkShape() const {
  // Bounds on what a launch may ask of the host.
  constexpr uint64_t maxSharedBytes = 1 << 20;
  constexpr uint64_t maxBlockBytes = 1 << 30;
  if (call.arguments.size() != code.parameters.size())
    refuse("`{}` has {} parameters, but the artifact has {} arguments",
           artifact.entry, code.parameters.size(), call.arguments.size());
  if (artifact.threads < code.minThreads || artifact.threads > code.maxThreads)
    fault("`{}` cannot be launched with {} threads", artifact.entry,
          artifact.threads);
  if (artifact.cluster == 0 || artifact.cluster > maxClusterBlocks ||
      call.grid[0] % artifact.cluster != 0 ||
      artifact.cluster != code.clusterBlocks.value_or(artifact.cluster))
    fault("`{}` cannot be launched with clusters of {} blocks in a grid that "
          "is {} wide",
          artifact.entry, artifact.cluster, call.grid[0]);
  uint64_t threadBytes = code.slots * sizeof(uint32_t) + code.localBytes;
  if (code.sharedBytes > maxSharedBytes ||
      threadBytes * std::max(artifact.threads, warpSize) * artifact.cluster >
          maxBlockBytes)
    refuse("a block of `{}` needs more memory than is emulated",
           artifact.entry);
}

} // namespace tilefuzz::emulator
