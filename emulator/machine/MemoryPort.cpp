// Resolves addresses, checks them, and tells the race detectors.

#include "emulator/machine/MemoryPort.h"

#include "emulator/machine/Cluster.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace tilefuzz::emulator {

MemoryPort::MemoryPort(Warp &warp, Ordering ordering)
    : MemoryPort(warp, warp.instruction(), warp.clock, warp.agent, ordering) {}

MemoryPort::MemoryPort(Warp &warp, const Instruction &instruction,
                       const Clock &issued, Agent agent, Ordering ordering)
    : warp(warp), cluster(warp.cluster), instruction(instruction),
      after(issued), agent(agent), ordering(ordering) {}

Location MemoryPort::locate(const Address &address, unsigned lane) const {
  uint64_t value = warp.value(address.base, lane) + address.offset;
  switch (address.space) {
  case Space::Global:
    return {Space::Global, value};
  case Space::Generic: {
    Space space = spaceOfGeneric(value);
    return {space, value - windowOf(space)};
  }
  case Space::Shared:
    // The block's own memory, whichever rank the address names.
    return {Space::Shared, rankOf(value) < warp.launch.artifact.cluster
                               ? inRank(value, warp.block.rank)
                               : uint32_t(value)};
  case Space::Cluster:
    return {Space::Shared, uint32_t(value)};
  default:
    return {address.space, uint32_t(value)};
  }
}

const Region &MemoryPort::regionOf(Location location, unsigned lane) {
  switch (location.space) {
  case Space::Generic:
  case Space::Global:
    if (!area || (area->base ^ location.address) >> regionBits)
      area = &warp.launch.memory.areaAt(location.address);
    return *area;
  case Space::Shared:
  case Space::Cluster:
    return blockOf(location.address).shared;
  case Space::Tensor:
    return blockOf(location.address).tensorMemory();
  case Space::Local:
    return warp.localMemory(lane);
  case Space::Const:
    return warp.launch.constants;
  case Space::Param:
    return warp.launch.parameters;
  }
  __builtin_unreachable();
}

Block &MemoryPort::blockOf(uint64_t address) const {
  unsigned rank = rankOf(address);
  return rank == warp.block.rank || rank >= warp.launch.artifact.cluster
             ? warp.block
             : cluster.blocks[rank];
}

Access &MemoryPort::onChipAccess() {
  if (access)
    return *access;
  if (ordering == Ordering::Strong) {
    cluster.atomics.join(warp.clock);
    warp.clock.join(cluster.atomics);
  }
  access = cluster.timeline.begin(instruction, agent, after);
  if (agent == warp.agent)
    warp.clock.times[agent] = access->start;
  return *access;
}

Time MemoryPort::moment() {
  if (time == 0) {
    time = cluster.timeline.tick();
    if (agent == warp.agent)
      warp.clock.times[agent] = time;
  }
  return time;
}

GlobalRaces::Id MemoryPort::globalEvent() {
  if (event == 0)
    event = warp.launch.globalRaces->begin(
        {&instruction, cluster.index(), warp.agent, time,
         cluster.timeline.sinceStart(time), ordering == Ordering::Strong});
  return event;
}

bool MemoryPort::touchGlobal(uint64_t address, size_t size,
                             GlobalMemory::Touch touch) {
  return warp.launch.memory.touch(*area, address, size, touch,
                                  cluster.index() * warp.launch.agents.warps +
                                      warp.agent);
}

void MemoryPort::watchGlobalLoad(uint64_t address, std::span<uint8_t> value) {
  const Launch &launch = warp.launch;
  GlobalRaces *races = launch.globalRaces;
  bool isFirst = time == 0;
  moment();
  if (ordering == Ordering::Strong) {
    if (isFirst && instruction.isResultUsed) {
      ++cluster.polls;
      if (auto flag = cluster.flags.find(address); flag != cluster.flags.end())
        warp.clock.join(flag->second);
    }
    if (races && instruction.isResultUsed)
      races->acquire(globalEvent(), address);
  } else if (!launch.variation.isReplay() &&
             touchGlobal(address, value.size(), GlobalMemory::Touch::Read) &&
             races) {
    races->read(globalEvent(), after, address, value);
  }
  if (instruction.work != Work::BulkStore)
    cluster.stores.noteRead(cluster.timeline, time, address, value);
  if (launch.options.findsUnwritten && area->marksUnwritten)
    doubts().fillUnwritten(*area, nullptr, address, value);
  if (launch.variation.alternatives)
    doubts().substitute(*area, time, address, value);
}

void MemoryPort::watchGlobalStore(uint64_t address,
                                  std::span<const uint8_t> value) {
  using enum GlobalMemory::Touch;
  bool isStrong = ordering == Ordering::Strong;
  moment();
  bool isContested =
      touchGlobal(address, value.size(), isStrong ? Atomic : Write);
  if (instruction.work != Work::BulkStore) {
    cluster.stores.checkWrite(address, value, isStrong);
    // One lane's address stands for all, which keeps wide atomics cheap.
    if (isStrong && !std::exchange(hasRaisedFlag, true))
      cluster.flags[address].join(warp.clock);
  }
  GlobalRaces *races = warp.launch.globalRaces;
  if (races && isContested)
    races->write(globalEvent(), after, *area, address, value);
  if (races && isStrong)
    races->release(globalEvent());
}

template <class Cell>
void MemoryPort::watchLoad(OnChipMemory<Cell> &memory, uint64_t address,
                           std::span<uint8_t> value) {
  const Access &current = onChipAccess();
  if (memory.races && ordering == Ordering::Weak)
    memory.races->read(current, address - memory.base, value);
  if (!memory.isWritten.empty())
    doubts().fillUnwritten(memory, memory.isWritten.data(), address, value);
  if (warp.launch.variation.alternatives)
    doubts().substitute(memory, current.start, address, value);
}

template <class Cell>
void MemoryPort::watchStore(OnChipMemory<Cell> &memory, uint64_t address,
                            std::span<const uint8_t> value) {
  const Access &current = onChipAccess();
  uint32_t offset = address - memory.base;
  if (memory.races && ordering == Ordering::Weak)
    memory.races->write(current, offset, &memory.bytes[offset], value);
  else if (memory.races)
    memory.races->writeAtomically(offset, value.size());
  memory.markWritten(offset, value.size());
}

SharedMemory &MemoryPort::visitShared(uint64_t address) {
  Block &owner = blockOf(address);
  if (&owner != &warp.block)
    owner.noticeVisit({&instruction, agent, onChipAccess().start});
  return owner.shared;
}

size_t MemoryPort::overhang(Location location, size_t size) {
  if (location.space != Space::Global || size != 4 ||
      instruction.sources.empty() ||
      !llvm::is_contained(warp.launch.code.swapAddresses,
                          instruction.sources.front().slot))
    return 0;
  const Region &region = regionOf(location, 0);
  return region.holds(location.address, 1) &&
                 !region.holds(location.address, size)
             ? location.address + size - region.base - region.bytes.size()
             : 0;
}

void MemoryPort::load(Location location, unsigned lane,
                      std::span<uint8_t> value, uint64_t alignment) {
  auto [space, address] = location;
  if (size_t outside = overhang(location, value.size())) {
    std::ranges::fill(value, garbageByte);
    return load(location, lane, value.first(value.size() - outside),
                value.size());
  }
  std::memcpy(value.data(), check(location, lane, value.size(), alignment),
              value.size());
  if (space == Space::Global)
    watchGlobalLoad(address, value);
  else if (space == Space::Shared)
    watchLoad(visitShared(address), address, value);
  else if (space == Space::Tensor)
    watchLoad(blockOf(address).tensorMemory(), address, value);
}

void MemoryPort::store(Location location, unsigned lane,
                       std::span<const uint8_t> value, uint64_t alignment) {
  auto [space, address] = location;
  if (size_t outside = overhang(location, value.size());
      outside > 0 &&
      std::ranges::count(value.last(outside), garbageByte) == outside)
    return store(location, lane, value.first(value.size() - outside),
                 value.size());
  uint8_t *bytes = check(location, lane, value.size(), alignment);
  if (space == Space::Const || space == Space::Param)
    fault("{} is read-only", regionOf(location, lane).name);
  if (space == Space::Global) {
    watchGlobalStore(address, value);
    cluster.changes += std::memcmp(bytes, value.data(), value.size()) != 0;
  } else if (space == Space::Shared) {
    watchStore(visitShared(address), address, value);
  } else if (space == Space::Tensor) {
    watchStore(blockOf(address).tensorMemory(), address, value);
  }
  std::memcpy(bytes, value.data(), value.size());
}

/// Visits the lowest lanes first. A run never leaves its region, so that a
/// fault is that of one lane.
template <class Visit>
void MemoryPort::forEachRun(const Address &address, unsigned size,
                            LaneMask lanes, Visit visit) {
  while (lanes) {
    unsigned first = std::countr_zero(lanes);
    Run run{locate(address, first), first, 1};
    unsigned most = run.location.space == Space::Local
                        ? 1
                        : std::countr_one(lanes >> first);
    uint64_t start = warp.value(address.base, first);
    while (run.count < most && warp.value(address.base, first + run.count) ==
                                   start + uint64_t{run.count} * size)
      ++run.count;
    if (run.count > 1 &&
        !regionOf(run.location, first)
             .holds(run.location.address, uint64_t{run.count} * size))
      run.count = 1;
    lanes &= ~LaneMask(lowBits(first + run.count));
    visit(run);
  }
}

void MemoryPort::loadLanes(const Address &address, unsigned size,
                           uint8_t *values) {
  auto isUniform = [&](Register part) {
    const Lanes &all = warp.lanes(part);
    return std::memcmp(all.data(), &all[1], sizeof all - sizeof all[0]) == 0;
  };
  // Most often, this is a parameter.
  if (address.space != Space::Local && address.space != Space::Generic &&
      isUniform(address.base) &&
      (!address.base.wide || isUniform(address.base.upperHalf()))) {
    load(locate(address, 0), 0, {values, size});
    for (size_t filled = size; filled < size_t{size} * warpSize; filled *= 2)
      std::memcpy(values + filled, values, filled);
    return;
  }
  std::optional<Run> last;
  forEachRun(address, size, warp.active(), [&](const Run &run) {
    std::span value(values + size_t{run.first} * size,
                    size_t{run.count} * size);
    // Groups of lanes often load the same.
    if (last && last->count >= run.count &&
        run.location.space != Space::Local && last->location == run.location) {
      std::memcpy(value.data(), values + size_t{last->first} * size,
                  value.size());
      return;
    }
    load(run.location, run.first, value, size);
    last = run;
  });
}

void MemoryPort::storeLanes(const Address &address, unsigned size,
                            const uint8_t *values) {
  unsigned perTurn =
      address.space == Space::Shared || address.space == Space::Cluster
          ? std::min(128 / size, warpSize)
          : warpSize;
  for (unsigned first = 0; first < warpSize; first += perTurn) {
    llvm::SmallVector<Run, warpSize> runs;
    forEachRun(address, size, warp.active() & lowBits(perTurn) << first,
               [&](const Run &run) { runs.push_back(run); });
    for (const Run &run : llvm::reverse(runs))
      store(run.location, run.first,
            {values + size_t{run.first} * size, size_t{run.count} * size},
            size);
  }
}

} // namespace tilefuzz::emulator
