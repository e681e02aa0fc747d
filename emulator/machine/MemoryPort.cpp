// Resolves addresses, checks them, and tells the race detectors.

#include "emulator/machine/MemoryPort.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Block.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace tilefuzz::emulator {

MemoryPort::MemoryPort(Warp &warp, Ordering ordering)
    : warp(warp), instruction(warp.instruction()), after(warp.clock),
      agent(warp.index), ordering(ordering) {}

MemoryPort::MemoryPort(Warp &warp, const Instruction &instruction,
                       const Clock &issued, unsigned writer)
    : warp(warp), instruction(instruction), after(issued), agent(writer) {}

Location MemoryPort::locate(const Address &address, unsigned lane) const {
  uint64_t value = warp.value(address.base, lane) + address.offset;
  if (address.space == Space::Global)
    return {Space::Global, value};
  if (address.space != Space::Generic)
    return {address.space, uint32_t(value)};
  Space space = spaceOfGeneric(value);
  return {space, value - windowOf(space)};
}

const Region &MemoryPort::regionOf(Location location, unsigned lane) {
  switch (location.space) {
  case Space::Generic:
  case Space::Global:
    if (!area || (area->base ^ location.address) >> regionBits)
      area = &warp.block.launch.memory.areaAt(location.address);
    return *area;
  case Space::Shared:
    return warp.block.shared;
  case Space::Local:
    return warp.localMemory(lane);
  case Space::Const:
    return warp.block.launch.constants;
  case Space::Param:
    return warp.block.launch.parameters;
  }
  __builtin_unreachable();
}

Access &MemoryPort::sharedAccess() {
  if (access)
    return *access;
  if (ordering == Ordering::Strong) {
    warp.block.atomics.join(warp.clock);
    warp.clock.join(warp.block.atomics);
  }
  access = warp.block.races.begin(instruction, agent, after);
  if (agent == warp.index)
    warp.clock.times[warp.index] = access->start;
  return *access;
}

Time MemoryPort::moment() {
  if (time == 0) {
    time = warp.block.races.tick();
    if (agent == warp.index)
      warp.clock.times[agent] = time;
  }
  return time;
}

GlobalRaces::Id MemoryPort::globalEvent() {
  Block &block = warp.block;
  if (event == 0)
    event = block.launch.globalRaces->begin(
        {&instruction, block.index(), warp.index, time,
         block.races.sinceStart(time), ordering == Ordering::Strong});
  return event;
}

void MemoryPort::watchGlobalLoad(uint64_t address,
                                 std::span<const uint8_t> value) {
  Block &block = warp.block;
  GlobalRaces *races = block.launch.globalRaces;
  bool isFirst = time == 0;
  moment();
  if (ordering == Ordering::Strong) {
    block.polls += isFirst && instruction.isResultUsed;
    if (races && instruction.isResultUsed)
      races->acquire(globalEvent(), address);
  } else if (!block.launch.variation.isReplay() &&
             block.launch.memory.touch(*area, address, value.size(),
                                       GlobalMemory::Touch::Read,
                                       block.index() * maxWarps + warp.index) &&
             races) {
    races->read(globalEvent(), after, address, value);
  }
}

void MemoryPort::watchGlobalStore(uint64_t address,
                                  std::span<const uint8_t> value) {
  using enum GlobalMemory::Touch;
  Block &block = warp.block;
  bool isStrong = ordering == Ordering::Strong;
  moment();
  bool isContested = block.launch.memory.touch(
      *area, address, value.size(), isStrong ? Atomic : Write,
      block.index() * maxWarps + warp.index);
  GlobalRaces *races = block.launch.globalRaces;
  if (races && isContested)
    races->write(globalEvent(), after, *area, address, value);
  if (races && isStrong)
    races->release(globalEvent());
}

void MemoryPort::fillUnwritten(const Region &region, uint64_t address,
                               std::span<uint8_t> value) {
  Block &block = warp.block;
  const Variation &variation = block.launch.variation;
  uint64_t start = address - region.base, end = start + value.size();
  for (uint64_t word = start & ~uint64_t{3}; word < end; word += 4) {
    if (region.isShared
            ? block.isSharedWritten[word / 4]
            : word + 4 > region.bytes.size() ||
                  std::memcmp(&region.bytes[word], &unwrittenWord, 4) != 0)
      continue;
    if (!variation.isReplay()) {
      block.seen.unwritten.insert(&instruction);
      return;
    }
    if (variation.filling == Filling::None ||
        (variation.reader && variation.reader != &instruction))
      return;
    uint32_t filling = fillingAt(variation.filling, region.base + word);
    uint64_t first = std::max(word, start);
    for (uint64_t byte = first; byte < std::min(word + 4, end); ++byte)
      value[byte - start] = filling >> byte % 4 * 8;
    if (block.seen.substitutions.empty())
      block.seen.substitutions.try_emplace(
          block.index(), Outcome::Status::Unwritten,
          fmt::format("the result depends on {}, which nobody wrote, and which "
                      "warp {} of {} reads with {}",
                      region.describe(region.base + first), warp.index,
                      block.describe(), instruction.describe()),
          std::vector{&instruction});
  }
}

void MemoryPort::substitute(const Region &region, uint64_t address,
                            std::span<uint8_t> value) {
  Block &block = warp.block;
  const Alternatives &all = *block.launch.variation.alternatives;
  ByteRead first{block.index(),
                 block.races.sinceStart(region.isShared ? access->start : time),
                 address};
  ByteRead end{first.block, first.time, address + value.size()};
  for (auto entry = all.lower_bound(first);
       entry != all.end() && entry->first < end; ++entry) {
    const auto &[read, other] = *entry;
    value[read.address - address] = other.value;
    if (!block.seen.substitutions.empty())
      continue;
    auto who = [&](unsigned index, uint64_t of) -> std::string {
      if (index == copyEngine)
        return "the copy engine";
      return region.isShared
                 ? fmt::format("warp {}", index)
                 : fmt::format("warp {} of {}", index,
                               describeBlock(of, block.launch.call.grid));
    };
    block.seen.substitutions.try_emplace(
        block.index(), Outcome::Status::Race,
        fmt::format("race: what {} reads at {} with {} depends on when {} "
                    "writes it with {}",
                    who(agent, block.index()), region.describe(read.address),
                    instruction.describe(),
                    who(other.storingWarp, other.storingBlock),
                    other.store->describe()),
        std::vector{&instruction, other.store},
        region.isShared ? Outcome::Place::Elsewhere
                        : Outcome::Place::GlobalMemory);
  }
}

void MemoryPort::load(Location location, unsigned lane,
                      std::span<uint8_t> value, uint64_t alignment) {
  const Region &region = regionOf(location, lane);
  std::memcpy(value.data(),
              region.at(location.address, value.size(),
                        alignment ? alignment : value.size()),
              value.size());
  Block &block = warp.block;
  bool mayBeUnwritten = block.launch.options.findsUnwritten;
  if (location.space == Space::Global) {
    watchGlobalLoad(location.address, value);
    mayBeUnwritten &= area->marksUnwritten;
  } else if (location.space == Space::Shared) {
    const Access &current = sharedAccess();
    if (ordering == Ordering::Weak)
      block.races.read(current, location.address - sharedBase, value);
  } else {
    return;
  }
  if (mayBeUnwritten)
    fillUnwritten(region, location.address, value);
  if (block.launch.variation.alternatives)
    substitute(region, location.address, value);
}

void MemoryPort::store(Location location, unsigned lane,
                       std::span<const uint8_t> value, uint64_t alignment) {
  const Region &region = regionOf(location, lane);
  uint8_t *bytes = region.at(location.address, value.size(),
                             alignment ? alignment : value.size());
  Block &block = warp.block;
  if (location.space == Space::Const || location.space == Space::Param)
    fault("{} is read-only", region.name);
  if (location.space == Space::Global) {
    watchGlobalStore(location.address, value);
    block.changes += std::memcmp(bytes, value.data(), value.size()) != 0;
  } else if (location.space == Space::Shared) {
    const Access &current = sharedAccess();
    uint32_t offset = location.address - sharedBase;
    if (ordering == Ordering::Weak)
      block.races.write(current, offset, bytes, value);
    else
      block.races.writeAtomically(offset, value.size());
    if (!block.isSharedWritten.empty())
      std::fill_n(&block.isSharedWritten[offset / 4], (value.size() + 3) / 4,
                  1);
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
  unsigned perTurn = address.space == Space::Shared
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
