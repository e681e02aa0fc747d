// Starts and ends a block.

#include "emulator/machine/Block.h"

#include "emulator/machine/Cluster.h"

#include <llvm/Support/xxhash.h>

namespace tilefuzz::emulator {

Block::Block(Cluster &cluster, unsigned rank)
    : cluster(cluster), rank(rank),
      shared(cluster.launch, cluster.timeline,
             {.name = cluster.launch.nameOnChip("shared memory", rank),
              .base = sharedBase + windowOfRank(rank),
              .space = Space::Shared},
             cluster.launch.code.sharedBytes) {
  const Launch &launch = cluster.launch;
  if (launch.code.usesTensorMemory)
    tensor = std::make_unique<TensorMemory>(launch, cluster.timeline, rank);
  warps.reserve(launch.warpsPerBlock());
  for (unsigned index = 0; index < launch.warpsPerBlock(); ++index)
    warps.emplace_back(*this, index);
}

void Block::start(bool forgetsTimes) {
  shared.wipe(0, shared.bytes.size());
  if (forgetsTimes && shared.races)
    shared.races->forget();
  if (tensor)
    tensor->start();
  if (forgetsTimes && tensor && tensor->races)
    tensor->races->forget();
  barriers = {};
  mbarriers.clear();
  tensorMaps = {};
  visits = {};
  exited = 0;
  const Launch &launch = cluster.launch;
  for (Warp &warp : warps)
    warp.reset({0, launch.artifact.threads,
                launch.blockAt(cluster.index(), rank), launch.call.grid,
                launch.artifact.cluster});
}

void Block::noticeExit(const Warp &warp) {
  exited |= 1u << warp.index;
  barriers.noticeExits(*this);
}

void Block::drain() {
  for (auto &[address, barrier] : mbarriers)
    barrier.drain();
  for (Warp &warp : warps)
    warp.copies.landFirst(warp, allLanes, warp.copies.started());
}

void Block::noticeVisit(const Moment &visit) { visits.add(visit); }

void Block::checkEnd() const {
  if (tensor)
    tensor->checkAllFree();
  if (visits.empty())
    return;
  Clock end;
  for (const Warp &warp : warps)
    end.join(warp.clock);
  if (const Moment *late = visits.notBefore(end))
    throw Stop(Outcome::Status::Race,
               fmt::format("race: {} may have ended when {} reaches into its "
                           "shared memory with {}. {}",
                           describe(), cluster.describeAgent(late->agent),
                           late->instruction->describe(),
                           cite(Rule::BlockExists)),
               {late->instruction});
}

std::string Block::describe() const {
  return cluster.launch.describeBlock(cluster.index(), rank);
}

uint64_t Block::hash() const {
  llvm::hash_code state =
      llvm::xxh3_64bits({shared.bytes.data(), shared.bytes.size()});
  for (const Warp &warp : warps)
    state = llvm::hash_combine(state, warp.hash());
  return state;
}

} // namespace tilefuzz::emulator
