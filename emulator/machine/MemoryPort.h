// The checked way from one executing instruction to every state space.

#pragma once

#include "emulator/machine/Launch.h"
#include "emulator/machine/RaceDetector.h"

namespace tilefuzz::emulator {

struct Location {
  /// Never generic.
  Space space;
  uint64_t address;

  bool operator==(const Location &) const = default;
};

class MemoryPort {
public:
  /// Atomic and volatile accesses synchronise, so they never race.
  enum class Ordering { Weak, Strong };

  explicit MemoryPort(Warp &warp, Ordering ordering = Ordering::Weak);
  /// For the landing of a copy that `instruction` started at `issued`.
  /// `writer` is the warp's index, or `copyEngine`.
  MemoryPort(Warp &warp, const Instruction &instruction, const Clock &issued,
             unsigned writer);

  Location locate(const Address &address, unsigned lane) const;
  /// Only checks. Each of these faults for an access that is out of bounds, or
  /// whose address is not a multiple of `alignment`, by default its size.
  uint8_t *check(Location location, unsigned lane, uint64_t size) {
    return regionOf(location, lane).at(location.address, size, size);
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
  /// How the race detector knows this instruction's shared accesses.
  Access &sharedAccess();

private:
  /// Lanes that follow each other, as do their addresses.
  struct Run {
    Location location;
    unsigned first, count;
  };

  template <class Visit>
  void forEachRun(const Address &address, unsigned size, LaneMask lanes,
                  Visit visit);
  Time moment();
  GlobalRaces::Id globalEvent();
  void watchGlobalLoad(uint64_t address, std::span<const uint8_t> value);
  void watchGlobalStore(uint64_t address, std::span<const uint8_t> value);
  void fillUnwritten(const Region &region, uint64_t address,
                     std::span<uint8_t> value);
  void substitute(const Region &region, uint64_t address,
                  std::span<uint8_t> value);

  Warp &warp;
  const Instruction &instruction;
  const Clock &after;
  unsigned agent;
  Ordering ordering = Ordering::Weak;
  std::optional<Access> access;
  /// Zero until the instruction has accessed global or shared memory.
  Time time = 0;
  GlobalRaces::Id event = 0;
  /// Of the last global access.
  GlobalMemory::Area *area = nullptr;
};

} // namespace tilefuzz::emulator
