// Counts arrivals, and passes the race detector's clocks through barriers.

#include "emulator/machine/Barriers.h"

#include "emulator/Stop.h"
#include "emulator/machine/Cluster.h"

namespace tilefuzz::emulator {

void NamedBarriers::arrive(Warp &warp, const Arrival &arrival) {
  if (arrival.barrier >= barriers.size())
    fault("there is no barrier {}", arrival.barrier);
  if (arrival.threads && (*arrival.threads == 0 || *arrival.threads % warpSize))
    fault("a barrier cannot count {} threads", *arrival.threads);
  Barrier &barrier = barriers[arrival.barrier];
  ++barrier.arrivals;
  barrier.threads = arrival.threads;
  barrier.waiting |= waiting & 1u << warp.index;
  barrier.votes.ayes += arrival.votes.ayes;
  barrier.votes.voters += arrival.votes.voters;
  warp.cover(Unit::Performed);
  barrier.clock.join(warp.clock);
  openIfComplete(warp.block, barrier);
}

std::optional<NamedBarriers::Votes>
NamedBarriers::arriveAndWait(Warp &warp, const Arrival &arrival) {
  uint32_t self = 1u << warp.index;
  if (!(waiting & self)) {
    waiting |= self;
    arrive(warp, arrival);
  }
  if (released[warp.index])
    waiting &= ~self;
  return std::exchange(released[warp.index], std::nullopt);
}

void NamedBarriers::noticeExits(Block &block) {
  for (Barrier &barrier : barriers)
    if (barrier.arrivals > 0)
      openIfComplete(block, barrier);
}

void NamedBarriers::openIfComplete(Block &block, Barrier &barrier) {
  uint32_t exited = barrier.threads ? 0 : block.exitedWarps();
  uint32_t needed = barrier.threads
                        ? *barrier.threads / warpSize
                        : block.warps.size() - std::popcount(exited);
  if (barrier.arrivals < needed)
    return;
  // These warps have done nothing since they arrived. One time for all of them
  // lets the race detector dismiss everything earlier with one comparison.
  for (unsigned warp : EachBit{barrier.waiting | exited})
    barrier.clock.times[block.warps[warp].agent] = block.cluster.timeline.now();
  for (unsigned warp : EachBit{barrier.waiting}) {
    block.warps[warp].clock.join(barrier.clock);
    released[warp] = barrier.votes;
  }
  barrier = {};
}

void ClusterBarrier::arrive(Warp &warp) {
  auto [entry, isFirst] = arrived.try_emplace(warp.agent, phase);
  if (!isFirst && entry->second == phase)
    fault("the warp has already arrived at the cluster barrier");
  entry->second = phase;
  ++arrivals;
  warp.cover(Unit::Performed);
  arrivedClock.join(warp.clock);
  openIfComplete(warp);
}

bool ClusterBarrier::wait(Warp &warp) {
  auto own = arrived.find(warp.agent);
  if (own == arrived.end() || own->second == phase)
    return false;
  arrived.erase(own);
  warp.clock.join(completedClock);
  return true;
}

void ClusterBarrier::noticeExit(Warp &warp) {
  if (auto own = arrived.extract(warp.agent); own && own.mapped() == phase)
    --arrivals;
  arrivedClock.join(warp.clock);
  openIfComplete(warp);
}

void ClusterBarrier::openIfComplete(const Warp &last) {
  if (arrivals == 0 || arrivals < last.cluster.liveWarps())
    return;
  ++phase;
  arrivals = 0;
  completedClock = arrivedClock;
}

void MBarrier::use(const Moment &moment, const Clock &after) {
  if (!after.isAfter(initialised))
    breach(Rule::MBarrierInit, "the mbarrier may be used before",
           initialised.instruction);
  uses.add(moment);
}

void MBarrier::checkUnused(const Clock &after) const {
  if (const Moment *late = uses.notBefore(after))
    breach(Rule::MBarrierEnd, "the mbarrier may still be in use by",
           late->instruction);
}

bool MBarrier::test(Warp &warp, uint32_t awaited) {
  auto isOver = [&] { return (completedPhases ^ awaited) & 1; };
  if (!isOver())
    catchUp();
  if (!isOver())
    return false;
  warp.clock.join(completedClock);
  waits.add(warp.tick());
  return true;
}

void MBarrier::arrive(uint32_t count, const Clock &arriving) {
  if (count > pending)
    fault("the mbarrier expects {} more arrivals, not {}", pending, count);
  pending -= count;
  arrivedClock.join(arriving);
  advanceIfComplete();
}

void MBarrier::expectBytes(int64_t bytes) {
  pendingBytes += bytes;
  advanceIfComplete();
}

void MBarrier::completeBytes(int64_t bytes, const Clock &landed) {
  arrivedClock.join(landed);
  expectBytes(-bytes);
}

void MBarrier::defer(std::function<void(MBarrier &)> work) {
  checkBacklog(deferred.size());
  deferred.push_back(std::move(work));
}

void MBarrier::catchUp() {
  uint64_t start = completedPhases;
  auto next = deferred.begin();
  for (; next != deferred.end() && completedPhases == start; ++next)
    (*next)(*this);
  deferred.erase(deferred.begin(), next);
}

void MBarrier::drain() {
  while (!deferred.empty())
    catchUp();
}

void MBarrier::advanceIfComplete() {
  if (pending != 0 || pendingBytes != 0)
    return;
  if (const Moment *late =
          arrivedClock.times.empty() ? nullptr : waits.notBefore(arrivedClock))
    breach(Rule::MBarrierPhase,
           "the mbarrier may end its next phase too before", late->instruction);
  waits = {};
  ++completedPhases;
  pending = expected;
  completedClock = arrivedClock;
}

} // namespace tilefuzz::emulator
