// Resolves addresses, checks them, and tells the race detector.

#include "emulator/machine/MemoryPort.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Block.h"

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

const Region &MemoryPort::regionOf(Location location, unsigned lane) const {
  switch (location.space) {
  case Space::Generic:
  case Space::Global:
    return warp.block.launch.bufferAt(location.address);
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

void MemoryPort::load(Location location, unsigned lane,
                      std::span<uint8_t> value) {
  std::memcpy(value.data(), check(location, lane, value.size()), value.size());
  if (location.space != Space::Shared)
    return;
  const Access &current = sharedAccess();
  if (ordering == Ordering::Weak)
    warp.block.races.read(current, location.address - sharedBase, value);
}

void MemoryPort::store(Location location, unsigned lane,
                       std::span<const uint8_t> value) {
  uint8_t *bytes = check(location, lane, value.size());
  if (location.space == Space::Const || location.space == Space::Param)
    fault("{} is read-only", regionOf(location, lane).name);
  if (location.space == Space::Shared) {
    const Access &current = sharedAccess();
    uint32_t offset = location.address - sharedBase;
    if (ordering == Ordering::Weak)
      warp.block.races.write(current, offset, bytes, value);
    else
      warp.block.races.writeAtomically(offset, value.size());
  }
  std::memcpy(bytes, value.data(), value.size());
}

} // namespace tilefuzz::emulator
