// The file through which a worker is told where to break, and says where it
// did.
//
// Both processes map it. After the header come `sites` offsets into the watched
// library, in rising order, and then a mark for each.

#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace tilefuzz::harness {

struct BreakpointFile {
  using Mark = uint16_t;
  /// A site that was reached has `firstStep` plus the number of that step.
  static constexpr Mark ignored = 0, watched = 1, firstStep = 2;

  uint32_t sites;
  /// The `errno` that kept the worker from planting them.
  int32_t error;
  /// The steps of this request so far, each as `stage/pass` and a NUL.
  uint32_t steps;
  std::array<std::array<char, 96>, 1024> stepNames;

  static constexpr size_t bytesFor(size_t count) {
    return sizeof(BreakpointFile) + count * (sizeof(uint32_t) + sizeof(Mark));
  }
  std::span<uint32_t> offsets() {
    return {reinterpret_cast<uint32_t *>(this + 1), sites};
  }
  std::span<Mark> marks() {
    return {reinterpret_cast<Mark *>(offsets().data() + sites), sites};
  }
};

} // namespace tilefuzz::harness
