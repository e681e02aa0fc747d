// The table of special registers. Threads lie along x, and so do the blocks of
// a cluster.

#include "emulator/decode/SpecialRegisters.h"

#include <llvm/ADT/StringSwitch.h>

namespace tilefuzz::emulator {
namespace {

using At = const ThreadPosition &;

template <uint32_t Value>
uint32_t fixed(At) {
  return Value;
}
template <int Axis>
uint32_t block(At at) {
  return at.block[Axis];
}
template <int Axis>
uint32_t grid(At at) {
  return at.grid[Axis];
}
uint32_t clusterBlocks(At at) { return at.clusterBlocks; }
uint32_t cluster(At at) { return at.block[0] / at.clusterBlocks; }
uint32_t clusters(At at) { return at.grid[0] / at.clusterBlocks; }
uint32_t rank(At at) { return at.block[0] % at.clusterBlocks; }
uint32_t thread(At at) { return at.thread; }
uint32_t threads(At at) { return at.threads; }
uint32_t warp(At at) { return at.thread / warpSize; }
uint32_t lane(At at) { return at.thread % warpSize; }
uint32_t ownLane(At at) { return 1u << lane(at); }
uint32_t lanesBelow(At at) { return ownLane(at) - 1; }
uint32_t lanesUpTo(At at) { return lanesBelow(at) | ownLane(at); }
uint32_t lanesAbove(At at) { return ~lanesUpTo(at); }
uint32_t lanesFrom(At at) { return ~lanesBelow(at); }

} // namespace

SpecialRegister specialRegisterNamed(std::string_view name) {
  return llvm::StringSwitch<SpecialRegister>(name)
      .Case("%tid.x", thread)
      .Case("%tid.y", fixed<0>)
      .Case("%tid.z", fixed<0>)
      .Case("%ntid.x", threads)
      .Case("%ntid.y", fixed<1>)
      .Case("%ntid.z", fixed<1>)
      .Case("%ctaid.x", block<0>)
      .Case("%clusterid.x", cluster)
      .Case("%ctaid.y", block<1>)
      .Case("%clusterid.y", block<1>)
      .Case("%ctaid.z", block<2>)
      .Case("%clusterid.z", block<2>)
      .Case("%nctaid.x", grid<0>)
      .Case("%nclusterid.x", clusters)
      .Case("%nctaid.y", grid<1>)
      .Case("%nclusterid.y", grid<1>)
      .Case("%nctaid.z", grid<2>)
      .Case("%nclusterid.z", grid<2>)
      .Case("%cluster_ctaid.x", rank)
      .Case("%cluster_ctaid.y", fixed<0>)
      .Case("%cluster_ctaid.z", fixed<0>)
      .Case("%cluster_ctarank", rank)
      .Case("%cluster_nctaid.x", clusterBlocks)
      .Case("%cluster_nctaid.y", fixed<1>)
      .Case("%cluster_nctaid.z", fixed<1>)
      .Case("%cluster_nctarank", clusterBlocks)
      .Case("%smid", fixed<0>)
      .Case("%globaltimer_hi", fixed<0>)
      .Case("%warpid", warp)
      .Case("%laneid", lane)
      .Case("%lanemask_eq", ownLane)
      .Case("%lanemask_lt", lanesBelow)
      .Case("%lanemask_le", lanesUpTo)
      .Case("%lanemask_gt", lanesAbove)
      .Case("%lanemask_ge", lanesFrom)
      .Case("WARP_SZ", fixed<warpSize>)
      .Default(nullptr);
}

} // namespace tilefuzz::emulator
