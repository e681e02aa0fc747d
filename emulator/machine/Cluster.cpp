// Gives a cluster's warps their turns, and notices when none can go on.

#include "emulator/machine/Cluster.h"

#include <llvm/ADT/Hashing.h>

namespace tilefuzz::emulator {

Cluster::Cluster(Launch &launch, uint64_t &changes)
    : launch(launch), timeline(launch.agents), changes(changes) {
  for (unsigned rank = 0; rank < launch.artifact.cluster; ++rank)
    blocks.emplace_back(*this, rank);
}

void Cluster::start(uint64_t index) {
  bool forgetsTimes = timeline.start(index);
  atomics = {};
  flags.clear();
  barrier = {};
  stores = {};
  live = launch.agents.warps;
  steps = slices = mbarriersMade = 0;
  circle = {};
  for (Block &block : blocks)
    block.start(forgetsTimes);
}

Cluster::State Cluster::resume() {
  // Fewer polls are no sign of waiting. A cluster that makes none is seldom
  // looked at, since its state may run to megabytes.
  constexpr uint64_t manyPolls = 16, slicesPerLook = 16;
  uint64_t stepsBefore = steps, changesBefore = changes;
  polls = 0;
  try {
    runSlice();
  } catch (const Stop &) {
    launch.steps += steps - stepsBefore;
    throw;
  }
  launch.steps += steps - stepsBefore;
  if (live == 0)
    return State::Ended;
  if (changes != changesBefore)
    return State::Busy;
  bool isPolling = polls >= manyPolls;
  if ((isPolling || circle.isClosed || ++slices % slicesPerLook == 0) &&
      goesInCircles())
    return State::Stuck;
  return isPolling ? State::Waiting : State::Busy;
}

void Cluster::runSlice() {
  uint64_t limit =
      std::min(launch.options.stepLimit, launch.variation.stepLimit);
  uint64_t spent = launch.steps;
  lastStep = std::min(launch.options.blockStepLimit,
                      steps + std::min(limit - std::min(limit, spent), ~steps));
  if (steps >= lastStep)
    throw stopAll(Outcome::Status::StepLimit,
                  fmt::format("no end after {} steps in {}",
                              spent >= limit ? spent : steps,
                              launch.describeCluster(index())));
  uint64_t pause = std::min(lastStep, steps + timeSlice(launch.code));
  while (live > 0) {
    if (steps >= pause)
      return;
    uint64_t before = steps;
    giveTurns();
    if (steps == before)
      throw stopAll(Outcome::Status::Deadlock,
                    "deadlock in " + launch.describeCluster(index()));
  }
  for (Block &block : blocks)
    block.drain();
  stores.drain();
  for (const Block &block : blocks)
    block.checkEnd();
}

bool Cluster::goesInCircles() {
  if (circle.changes != changes)
    circle = {changes};
  if (circle.isClosed)
    return true;
  llvm::hash_code state = 0;
  for (const Block &block : blocks)
    state = llvm::hash_combine(state, block.hash());
  circle.isClosed = circle.length > 0 && circle.remembered == size_t(state);
  if (std::has_single_bit(++circle.length))
    circle.remembered = state;
  return circle.isClosed;
}

Observations Cluster::takeObservations() {
  seen.alternatives = std::exchange(timeline.alternatives, {});
  return std::exchange(seen, {});
}

/// The warps after one that stops still get their turn: a bad address may have
/// come from a read that races with their writes.
void Cluster::giveTurns() {
  std::optional<Stop> first;
  for (Block &block : blocks)
    for (Warp &warp : block.warps)
      try {
        if (!warp.exited())
          giveTurn(warp);
      } catch (const Stop &stop) {
        if (!first)
          first = stop;
      }
  if (first)
    throw Stop(*first);
}

void Cluster::giveTurn(Warp &warp) {
  try {
    warp.run();
  } catch (const Stop &stop) {
    std::vector<const Instruction *> named = stop.named;
    named.push_back(&warp.instruction());
    std::string message = stop.what();
    if (stop.status != Outcome::Status::Assertion)
      message += fmt::format(", at {} in {}", warp.instruction().describe(),
                             launch.describeWarp(index(), warp.agent));
    if (!stop.rule.empty())
      message += ". " + stop.rule;
    throw Stop(stop.status, message, named, stop.place);
  }
  if (warp.exited()) {
    --live;
    warp.block.noticeExit(warp);
    barrier.noticeExit(warp);
  }
}

Block &Cluster::blockOfRank(unsigned rank) {
  if (rank >= blocks.size())
    faultInSharedMemory(
        fmt::format("out of bounds: the cluster has no rank {}", rank));
  return blocks[rank];
}

std::string Cluster::describeAgent(Agent agent) const {
  if (launch.agents.isEngine(agent))
    return "the copy engine";
  unsigned warp = launch.agents.warpOf(agent);
  return blocks.size() == 1 ? fmt::format("warp {}", warp)
                            : launch.describeWarp(index(), warp);
}

Stop Cluster::stopAll(Outcome::Status status, std::string message) const {
  std::vector<const Instruction *> named;
  for (const Block &block : blocks)
    for (const Warp &warp : block.warps)
      if (!warp.exited())
        message += "; " + warp.describePaths(named);
  return {status, message, named};
}

} // namespace tilefuzz::emulator
