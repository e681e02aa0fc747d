// Finds the global accesses that nothing orders, on the pages that an earlier
// run found contested. As for shared memory, it only notes alternatives.
//
// Within a cluster, barriers order accesses. Between clusters, an access comes
// before another if its cluster then made an atomic or volatile write, and the
// other's cluster later made such a read and used the result. Which address
// they used is ignored, so a wrong lock passes for the right one, and a right
// one is never blamed.

#pragma once

#include "emulator/machine/Region.h"
#include "emulator/machine/Variation.h"

#include <unordered_map>

namespace tilefuzz::emulator {

struct Request;

class GlobalRaces {
public:
  /// One execution of an instruction by one warp.
  struct Event {
    const Instruction *instruction = nullptr;
    uint64_t cluster = 0;
    /// Counted through the cluster.
    Agent warp = 0;
    /// By the cluster's clocks, and since its start.
    Time time = 0, sinceStart = 0;
    bool isStrong = false;
  };
  /// Events count from 1, in the order in which they ran.
  using Id = uint32_t;

  Id begin(const Event &event);
  /// These take an atomic or volatile event, on any page.
  void acquire(Id event, uint64_t address);
  void release(Id event);

  /// `after` is the clock of the event's warp.
  void read(Id event, const Clock &after, uint64_t address,
            std::span<const uint8_t> value);
  void write(Id event, const Clock &after, const Region &region,
             uint64_t address, std::span<const uint8_t> value);

  /// Two unordered stores of different values, where none came after both.
  std::optional<Stop> lastingContest(const Request &request) const;

  Alternatives alternatives;

private:
  struct Byte {
    /// The last write, and the last that was not atomic.
    Id write = 0, plainWrite = 0;
    /// The last read, and the last one before it from another cluster, or
    /// failing that, from another warp.
    Id read = 0, otherRead = 0;
    uint8_t overwritten = 0;
  };
  struct Contest {
    const Region *region;
    Id first, second;
    uint8_t lost;
  };
  struct Synchronisation {
    /// In order.
    std::vector<Id> releases;
    Id acquired = 0;
  };

  Byte &byteAt(uint64_t address);
  bool isOrdered(Id earlier, Id later, const Clock &after);
  void note(Id read, uint64_t address, uint8_t value, Id store);

  std::vector<Event> events = {{}};
  std::unordered_map<uint64_t, std::vector<Byte>> pages;
  std::pair<uint64_t, Byte *> lastPage = {0, nullptr};
  /// By cluster.
  std::unordered_map<uint64_t, Synchronisation> clusters;
  /// By address.
  std::map<uint64_t, Contest> contests;
};

} // namespace tilefuzz::emulator
