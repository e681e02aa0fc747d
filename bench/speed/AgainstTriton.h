// One list of programs through a Triton campaign, Triton's bare compile loop,
// the in-tree compiler and the emulator.

#pragma once

#include <cstdint>
#include <string>

namespace tilefuzz::bench {

struct Comparison {
  std::string python;
  /// As for `--device`.
  std::string device;
  uint64_t seed = 0;
  int64_t programs = 0;
  int jobs = 1;
};

/// Prints the figures as it gets them.
void compareWithTriton(const Comparison &comparison);

} // namespace tilefuzz::bench
