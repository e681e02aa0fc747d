// The checked way from one executing instruction to every state space.

#pragma once

#include "emulator/machine/AddressMap.h"
#include "emulator/machine/DoubtfulReads.h"
#include "emulator/machine/OnChipMemory.h"

namespace tilefuzz::emulator {

class Block;

class MemoryPort {
public:
  /// Atomic and volatile accesses synchronise, so they never race.
  enum class Ordering { Weak, Strong };

  explicit MemoryPort(Warp &warp, Ordering ordering = Ordering::Weak);
  /// For asynchronous work that `instruction` started at `issued`.
  MemoryPort(Warp &warp, const Instruction &instruction, const Clock &issued,
             Agent agent, Ordering ordering = Ordering::Weak);

  Location locate(const Address &address, unsigned lane) const;
  /// Only checks. Each of these faults for an access that is out of bounds, or
  /// whose address is not a multiple of `alignment`, by default its size.
  uint8_t *check(Location location, unsigned lane, uint64_t size,
                 uint64_t alignment = 0) {
    return regionOf(location, lane)
        .at(location.address, size, alignment ? alignment : size);
  }
  void load(Location location, unsigned lane, std::span<uint8_t> value,
            uint64_t alignment = 0);
  void store(Location location, unsigned lane, std::span<const uint8_t> value,
             uint64_t alignment = 0);

  /// For all active lanes, each with `size` bytes at `values + lane * size`.
  /// Neighbours in memory make one access.
  void loadLanes(const Address &address, unsigned size, uint8_t *values);
  /// As on Hopper, shared memory takes the lanes in turns of 128 bytes. Of
  /// those in one turn that store to one address, the lowest wins.
  void storeLanes(const Address &address, unsigned size, const uint8_t *values);

  const Region &regionOf(Location location, unsigned lane);
  /// How the race detectors know this instruction's on-chip accesses.
  Access &onChipAccess();

private:
  /// Lanes that follow each other, as do their addresses.
  struct Run {
    Location location;
    unsigned first, count;
  };

  template <class Visit>
  void forEachRun(const Address &address, unsigned size, LaneMask lanes,
                  Visit visit);
  /// The warp's own, for an address that no block has.
  Block &blockOf(uint64_t address) const;
  /// An atomic on less than a word is a load and a loop that swaps the whole
  /// word. They may reach this many bytes past their buffer, and leave them as
  /// they are.
  size_t overhang(Location location, size_t size);
  Time moment();
  GlobalRaces::Id globalEvent();
  bool touchGlobal(uint64_t address, size_t size, GlobalMemory::Touch touch);
  void watchGlobalLoad(uint64_t address, std::span<uint8_t> value);
  void watchGlobalStore(uint64_t address, std::span<const uint8_t> value);
  template <class Cell>
  void watchLoad(OnChipMemory<Cell> &memory, uint64_t address,
                 std::span<uint8_t> value);
  template <class Cell>
  void watchStore(OnChipMemory<Cell> &memory, uint64_t address,
                  std::span<const uint8_t> value);
  SharedMemory &visitShared(uint64_t address);
  DoubtfulReads doubts() const { return {cluster, instruction, agent}; }

  Warp &warp;
  Cluster &cluster;
  const Instruction &instruction;
  const Clock &after;
  Agent agent;
  Ordering ordering = Ordering::Weak;
  std::optional<Access> access;
  /// Zero until the instruction has accessed global memory.
  Time time = 0;
  GlobalRaces::Id event = 0;
  bool hasRaisedFlag = false;
  /// Of the last global access.
  GlobalMemory::Area *area = nullptr;
};

} // namespace tilefuzz::emulator
