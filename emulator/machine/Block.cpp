// Gives a block's warps their turns, and notices when none can go on.

#include "emulator/machine/Block.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"

namespace tilefuzz::emulator {
namespace {

unsigned warpCount(const Launch &launch) {
  return (launch.artifact.threads + warpSize - 1) / warpSize;
}

} // namespace

Block::Block(Launch &launch, const Alternatives *replayed)
    : launch(launch), races(launch.code, warpCount(launch), replayed),
      sharedBytes(launch.code.sharedBytes) {
  shared = {"shared memory", sharedBytes, sharedBase, /*isShared=*/true};
  warps.reserve(warpCount(launch));
  for (unsigned index = 0; index < warpCount(launch); ++index)
    warps.emplace_back(*this, index);
}

void Block::reset() {
  std::ranges::fill(sharedBytes, garbageByte);
  races.startBlock();
  barriers = {};
  mbarriers.clear();
  exited = 0;
  for (Warp &warp : warps)
    warp.reset({0, launch.artifact.threads, coordinates, launch.artifact.grid});
}

void Block::run(std::array<uint32_t, 3> position) {
  coordinates = position;
  reset();
  while (exited != lowBits(warps.size())) {
    if (launch.steps >= launch.stepLimit)
      stopAll(Outcome::Status::StepLimit,
              fmt::format("no end after {} steps", launch.steps));
    uint64_t before = launch.steps;
    giveTurns();
    if (launch.steps == before)
      stopAll(Outcome::Status::Deadlock, "deadlock");
  }
  for (auto &[address, barrier] : mbarriers)
    barrier.drain();
  for (Warp &warp : warps)
    warp.stores.drain();
}

/// The warps after one that stops still get their turn: a bad address may have
/// come from a read that races with their writes.
void Block::giveTurns() {
  std::optional<Stop> first;
  for (Warp &warp : warps)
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

void Block::giveTurn(Warp &warp) {
  try {
    warp.run();
  } catch (const Stop &stop) {
    throw Stop(stop.status,
               fmt::format("{}, at {} in warp {} of {}", stop.what(),
                           warp.instruction().describe(), warp.index,
                           describeBlock()),
               stop.isInSharedMemory);
  }
  if (warp.exited()) {
    exited |= 1u << warp.index;
    barriers.noticeExits(*this);
  }
}

std::string Block::describeBlock() const {
  auto [x, y, z] = coordinates;
  return fmt::format("block ({}, {}, {})", x, y, z);
}

void Block::stopAll(Outcome::Status status, std::string_view cause) const {
  std::string message = fmt::format("{} in {}", cause, describeBlock());
  for (const Warp &warp : warps)
    if (!warp.exited())
      message += "; " + warp.describePaths();
  throw Stop(status, message);
}

} // namespace tilefuzz::emulator
