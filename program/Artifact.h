// A compiled kernel with everything that a device needs to launch it.

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace tilefuzz::program {

using Bytes = std::vector<uint8_t>;

/// One entry per parameter of the Program, in its order: the contents of a
/// buffer, or the little-endian bytes of a scalar.
using Memory = std::vector<Bytes>;

/// Devices place every buffer at a multiple of this many bytes.
inline constexpr uint64_t bufferAlignment = 256;

/// What a tensor map says beyond its array. The codes are those that the PTX
/// ISA gives for `tensormap.replace`.
struct TensorBox {
  static constexpr size_t mostAxes = 5;
  /// The code of e2m1 numbers, two to a byte. A map counts its last extent in
  /// those.
  static constexpr uint32_t paddedNibbles = 14;

  /// Of one copy, outermost first.
  std::vector<uint32_t> extents;
  uint32_t elementType = 0;
  uint32_t elementBytes = 0;
  uint32_t swizzle = 0;

  bool operator==(const TensorBox &) const = default;
};

/// What to pass for one `.param` of the entry point. A target may drop,
/// reorder and add parameters.
struct Argument {
  enum class Kind {
    /// The device address of buffer `parameter`.
    Buffer,
    /// The bytes of scalar `parameter`, zero-extended to the `.param`'s size.
    Scalar,
    /// The address of `bytes` zeroed bytes, aligned as a buffer is, or null
    /// when `bytes` is 0.
    Scratch,
    /// The number `value`.
    Constant,
    /// A tensor map of `box` onto an array that starts where a `Buffer` would
    /// point. The next arguments are the array's extents, and then its strides
    /// in elements.
    TensorMap,
  };
  Kind kind = Kind::Buffer;
  uint32_t parameter = 0;
  uint64_t bytes = 0;
  /// Added to a buffer's address. It may lead outside the buffer.
  int64_t offset = 0;
  uint32_t value = 0;
  TensorBox box;

  bool namesBuffer() const {
    return kind == Kind::Buffer || kind == Kind::TensorMap;
  }

  bool operator==(const Argument &) const = default;
};

/// Whether each tensor map is followed by its extents and strides.
bool areMapsComplete(const std::vector<Argument> &arguments);

struct Artifact {
  std::string ptx;
  /// Empty when the target was asked not to assemble.
  Bytes cubin;
  std::string entry;
  /// The compute capability: 90 for sm_90.
  int arch = 0;
  std::vector<Argument> arguments;
  /// In blocks.
  std::array<uint32_t, 3> grid = {1, 1, 1};
  /// Blocks per cluster, all along x. It divides `grid[0]`.
  uint32_t cluster = 1;
  /// Threads per block, all along x.
  uint32_t threads = 32;
  /// Dynamic shared memory per block.
  uint32_t sharedBytes = 0;

  bool operator==(const Artifact &) const = default;
};

} // namespace tilefuzz::program
