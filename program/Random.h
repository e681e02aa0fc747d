// Random numbers that are the same on every machine and standard library.

#pragma once

#include <cassert>
#include <cstdint>

namespace tilefuzz::program {

/// The SplitMix64 sequence.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}
  /// One of many unrelated sequences for the same seed.
  Random(uint64_t seed, uint64_t stream)
      : state(Random(Random(seed).next() ^ stream).next()) {}

  uint64_t next() {
    uint64_t z = state += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// From 0 up to but not including `bound`.
  uint64_t below(uint64_t bound) {
    assert(bound > 0 && "there must be something to draw");
    return static_cast<uint64_t>((__uint128_t(next()) * bound) >> 64);
  }

  /// From `low` to `high`, both included.
  int64_t between(int64_t low, int64_t high) {
    uint64_t count = uint64_t(high) - uint64_t(low) + 1;
    return static_cast<int64_t>(uint64_t(low) +
                                (count == 0 ? next() : below(count)));
  }

  /// From 0 up to but not including 1.
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool chance(double probability) { return unit() < probability; }

private:
  uint64_t state;
};

} // namespace tilefuzz::program
