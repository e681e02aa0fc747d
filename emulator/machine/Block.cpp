// Gives a block's warps their turns, and notices when none can go on.

#include "emulator/machine/Block.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"

#include <llvm/Support/xxhash.h>

namespace tilefuzz::emulator {
namespace {

unsigned warpCount(const Launch &launch) {
  return (launch.artifact.threads + warpSize - 1) / warpSize;
}

} // namespace

Block::Block(Launch &launch, uint64_t &changes)
    : launch(launch),
      races(launch.code, warpCount(launch), launch.variation.isReplay()),
      changes(changes), sharedBytes(launch.code.sharedBytes) {
  shared = {"shared memory", sharedBytes, sharedBase, /*isShared=*/true};
  if (launch.options.findsUnwritten)
    isSharedWritten.resize(sharedBytes.size() / 4 + 1);
  warps.reserve(warpCount(launch));
  for (unsigned index = 0; index < warpCount(launch); ++index)
    warps.emplace_back(*this, index);
}

void Block::start(uint64_t index) {
  position = index;
  std::ranges::fill(sharedBytes, garbageByte);
  std::ranges::fill(isSharedWritten, 0);
  races.startBlock(index);
  atomics = {};
  barriers = {};
  mbarriers.clear();
  exited = steps = slices = 0;
  circle = {};
  const auto &grid = launch.call.grid;
  for (Warp &warp : warps)
    warp.reset({0, launch.artifact.threads, blockAt(index, grid), grid});
}

Block::State Block::resume() {
  // Fewer polls are no sign of waiting. A block that makes none is seldom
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
  if (exited == lowBits(warps.size()))
    return State::Ended;
  if (changes != changesBefore)
    return State::Busy;
  bool isPolling = polls >= manyPolls;
  if ((isPolling || circle.isClosed || ++slices % slicesPerLook == 0) &&
      goesInCircles())
    return State::Stuck;
  return isPolling ? State::Waiting : State::Busy;
}

void Block::runSlice() {
  uint64_t limit =
      std::min(launch.options.stepLimit, launch.variation.stepLimit);
  uint64_t spent = launch.steps;
  lastStep = std::min(launch.options.blockStepLimit,
                      steps + std::min(limit - std::min(limit, spent), ~steps));
  if (steps >= lastStep)
    throw stopAll(Outcome::Status::StepLimit,
                  fmt::format("no end after {} steps in {}",
                              spent >= limit ? spent : steps, describe()));
  uint64_t pause = std::min(lastStep, steps + timeSlice(launch.code));
  while (exited != lowBits(warps.size())) {
    if (steps >= pause)
      return;
    uint64_t before = steps;
    giveTurns();
    if (steps == before)
      throw stopAll(Outcome::Status::Deadlock, "deadlock in " + describe());
  }
  for (auto &[address, barrier] : mbarriers)
    barrier.drain();
  for (Warp &warp : warps)
    warp.stores.drain(warp);
}

bool Block::goesInCircles() {
  if (circle.changes != changes)
    circle = {changes};
  if (circle.isClosed)
    return true;
  llvm::hash_code state = llvm::xxh3_64bits(sharedBytes);
  for (const Warp &warp : warps)
    state = llvm::hash_combine(state, warp.hash());
  circle.isClosed = circle.length > 0 && circle.remembered == size_t(state);
  if (std::has_single_bit(++circle.length))
    circle.remembered = state;
  return circle.isClosed;
}

Observations Block::takeObservations() {
  seen.alternatives = std::exchange(races.alternatives, {});
  return std::exchange(seen, {});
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
               stop.status == Outcome::Status::Assertion
                   ? stop.what()
                   : fmt::format("{}, at {} in warp {} of {}", stop.what(),
                                 warp.instruction().describe(), warp.index,
                                 describe()),
               {&warp.instruction()}, stop.place);
  }
  if (warp.exited()) {
    exited |= 1u << warp.index;
    barriers.noticeExits(*this);
  }
}

std::string Block::describe() const {
  return describeBlock(position, launch.call.grid);
}

Stop Block::stopAll(Outcome::Status status, std::string message) const {
  std::vector<const Instruction *> named;
  for (const Warp &warp : warps)
    if (!warp.exited())
      message += "; " + warp.describePaths(named);
  return {status, message, named};
}

} // namespace tilefuzz::emulator
