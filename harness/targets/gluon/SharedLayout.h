// Gluon's layouts of tiles in shared memory: which element lies at which
// offset.

#pragma once

#include "harness/targets/gluon/Layout.h"

namespace tilefuzz::harness::gluon {

struct SharedLayout {
  enum class Kind : uint8_t {
    /// `vector`, `perPhase`, `phases` and `order`.
    Swizzled,
    /// As tensor cores read it: `swizzleBytes`, and `isTransposed` if the first
    /// axis is the contiguous one.
    Nvmma,
    /// `bases`, which each move along one axis, and `paddings`.
    Padded,
    /// Any independent `bases`.
    Linear,
  };
  Kind kind = Kind::Swizzled;
  int64_t vector = 1, perPhase = 1, phases = 1;
  Numbers order;
  int64_t swizzleBytes = 0;
  bool isTransposed = false;
  /// Pairs of an interval and the padding after each, in elements.
  Bases paddings;
  Bases bases;

  bool operator==(const SharedLayout &) const = default;
};

/// Row-major.
SharedLayout plainSharedLayout(int rank);

/// `layout`, with its bases cut or stretched to the tile. None if Gluon does
/// not allow it for such a tile.
std::optional<SharedLayout> fit(SharedLayout layout, const program::Type &tile);

/// Whether a buffer in a fitted layout may be sliced in the middle of `axis`.
/// Gluon refuses a slice that cuts through the swizzle.
bool canHalve(const SharedLayout &layout, const program::Shape &shape,
              int axis);

/// The expression that makes a layout that was fitted to `tile`.
std::string toPython(const SharedLayout &layout, const program::Type &tile);

} // namespace tilefuzz::harness::gluon
