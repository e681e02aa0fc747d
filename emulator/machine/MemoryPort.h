// The checked way from one executing instruction to every state space.

#pragma once

#include "emulator/machine/Launch.h"
#include "emulator/machine/RaceDetector.h"

namespace tilefuzz::emulator {

struct Location {
  /// Never generic.
  Space space;
  uint64_t address;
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
  /// whose address is not a multiple of its size.
  uint8_t *check(Location location, unsigned lane, uint64_t size) const {
    return regionOf(location, lane).at(location.address, size, size);
  }
  void load(Location location, unsigned lane, std::span<uint8_t> value);
  void store(Location location, unsigned lane, std::span<const uint8_t> value);

  const Region &regionOf(Location location, unsigned lane) const;
  /// How the race detector knows this instruction's shared accesses.
  Access &sharedAccess();

private:
  Warp &warp;
  const Instruction &instruction;
  const Clock &after;
  unsigned agent;
  Ordering ordering = Ordering::Weak;
  std::optional<Access> access;
};

} // namespace tilefuzz::emulator
