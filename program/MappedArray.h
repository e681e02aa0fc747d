// The array of a tensor map, as every device's maps describe it.

#pragma once

#include "program/Artifact.h"

#include <span>

namespace tilefuzz::program {

/// Axis 0 is the contiguous one.
struct MappedArray {
  /// `values` are those of the map's argument, which is the array's address,
  /// and of the arguments after it.
  MappedArray(const TensorBox &box, std::span<const uint64_t> values);

  uint64_t address;
  std::vector<uint64_t> extents;
  /// In bytes, from axis 1 on.
  std::vector<uint64_t> strides;
  std::vector<uint32_t> boxExtents;
};

} // namespace tilefuzz::program
