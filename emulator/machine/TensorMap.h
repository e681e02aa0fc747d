// A tensor map, and where it sends each part of a bulk tensor copy.

#pragma once

#include "emulator/machine/Launch.h"

namespace tilefuzz::emulator {

/// The part of a box that no swizzle splits.
struct BoxChunk {
  static constexpr uint32_t bytes = 16;

  uint32_t sharedAddress = 0;
  /// How many of its first bytes are copied from or to `globalAddress`.
  uint32_t size = 0;
  uint64_t globalAddress = 0;
  std::array<uint8_t, bytes> data = {};
  /// How many of its bytes a load writes. The others are padding.
  uint32_t filled = bytes;
};

/// The ISA keeps the 128 bytes of a map opaque, so this layout is our own. Each
/// field holds what `tensormap.replace` was given. Axis 0 is the contiguous
/// one.
struct TensorMap {
  static constexpr unsigned maxRank = 5;
  static constexpr unsigned alignment = 64;
  /// A load stops at the end of a row, but a store fills the row's last chunk.
  enum class Direction { Load, Store };
  using PerAxis = std::array<uint32_t, maxRank>;

  /// Cuts up the box that starts at `corner` in the array, and at `shared` in
  /// shared memory. Faults for a map or a box that a GPU would not take.
  std::vector<BoxChunk> cutBox(const Launch &launch, Direction direction,
                               std::span<const int32_t> corner,
                               uint32_t shared) const;
  /// The same for a gather or a scatter: boxes of one row, from `column` on.
  std::vector<BoxChunk> cutRows(const Launch &launch, Direction direction,
                                int32_t column, std::span<const int32_t> rows,
                                uint32_t shared) const;

  /// The same in im2col mode, where each row is the channels of one pixel.
  /// `offsets` are added to the coordinates between the first and the last.
  std::vector<BoxChunk> cutPixels(const Launch &launch,
                                  std::span<const int32_t> corner,
                                  std::span<const int32_t> offsets,
                                  uint32_t shared) const;

  /// What its `elementType` stands for.
  struct Element {
    Type type;
    bool flushes = false;
    /// Sixteen elements take a whole chunk of shared memory.
    bool isPadded = false;
  };
  Element element() const;

  uint64_t address;
  /// In bytes, from axis 1 on.
  std::array<uint64_t, maxRank - 1> strides;
  PerAxis extents;
  /// For im2col: the channels and the pixels, and then for each spatial axis
  /// the lower and the upper corner, in 16 bits each.
  PerAxis box;
  PerAxis steps;
  uint32_t lastAxis;
  uint32_t elementType;
  uint32_t interleave;
  uint32_t swizzle;
  uint32_t fill;
  uint32_t isIm2col;
  uint32_t unused;
};
static_assert(sizeof(TensorMap) == 128);

/// The maps that a block has changed, and its fences that have acquired them.
class TensorMapFences {
public:
  void change(uint64_t address, const Moment &moment) {
    maps[address] = {moment};
  }
  void acquire(uint64_t address, const Moment &moment, const Clock &after);
  /// Stops the launch unless a copy that starts `after` may use the map.
  void check(uint64_t address, const Clock &after) const;

private:
  struct State {
    Moment change;
    /// Each warp's first.
    std::map<Agent, Moment> acquisitions;
  };

  std::map<uint64_t, State> maps;
};

} // namespace tilefuzz::emulator
