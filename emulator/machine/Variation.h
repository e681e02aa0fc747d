// What a replay of a launch changes, and what a run of it has seen.

#pragma once

#include "emulator/Stop.h"
#include "emulator/machine/Clock.h"

#include <set>

namespace tilefuzz::emulator {

/// Names one byte of one read, in a way that holds for a replay too.
struct ByteRead {
  uint64_t cluster;
  /// Since the cluster's start.
  Time time;
  /// On-chip addresses lie below all global ones.
  uint64_t address;

  auto operator<=>(const ByteRead &) const = default;
};

/// The value that a byte would have had, had a store come earlier or later.
struct Alternative {
  uint8_t value = 0;
  /// Whether a proxy fence is all that the two accesses lack.
  bool lacksFence = false;
  Agent storer = 0;
  uint64_t storingCluster = 0;
  const Instruction *store = nullptr;
};

using Alternatives = std::map<ByteRead, Alternative>;

/// Dropping alternatives can hide a race, but never invent one.
inline constexpr size_t maxAlternatives = 1 << 18;

/// What a replay reads in place of unwritten memory. Two are needed, since a
/// maximum or a comparison may treat either as it treats a NaN.
enum class Filling : uint8_t { None, Zeros, Large };

/// A large word is finite in every float format, and differs from its
/// neighbours in sign and value.
constexpr uint32_t fillingAt(Filling filling, uint64_t address) {
  uint32_t mixed = (address / 4 * 0x9E3779B97F4A7C15) >> 32;
  return filling == Filling::Large ? 0x7B407B40 | (mixed & 0x803B803B) : 0;
}

struct Variation {
  const Alternatives *alternatives = nullptr;
  Filling filling = Filling::None;
  /// If set, only its reads get the filling.
  const Instruction *reader = nullptr;
  uint64_t stepLimit = ~uint64_t{0};

  bool isReplay() const { return alternatives || filling != Filling::None; }
};

/// Of one cluster, or of a whole grid. The integer keys are clusters.
struct Observations {
  Alternatives alternatives;
  /// The instructions that read unwritten memory.
  std::set<const Instruction *> unwritten;
  /// The first read that a replay changed, as it would be reported.
  std::map<uint64_t, Stop> substitutions;
  /// Races that are certain, but may follow from one that a replay can show.
  std::map<uint64_t, Stop> breaches;
  std::map<uint64_t, std::string> printed;
};

} // namespace tilefuzz::emulator
