// What one element of memory may hold.

#pragma once

#include "oracle/Tile.h"

namespace tilefuzz::oracle {

/// One of the two sets is in use, and the other keeps its default.
struct Cell {
  Enclosure real;
  Range integer;

  static Cell exactly(DType dtype, Bits bits) {
    if (isFloat(dtype))
      return {.real = Enclosure::exactly(decodeFloat(dtype, bits))};
    return {.integer = Range::exactly(decodeInteger(dtype, bits))};
  }
  static Cell undefined() {
    return {Enclosure::undefined(), Range::undefined()};
  }
  static Cell at(const Tile &tile, int64_t lane) {
    return tile.floats ? Cell{.real = tile.floats[lane]}
                       : Cell{.integer = tile.integers[lane]};
  }

  /// Whether some value of `dtype` is in both.
  bool overlaps(const Cell &other, DType dtype) const {
    if (isInteger(dtype))
      return integer.low <= other.integer.high &&
             other.integer.low <= integer.high;
    return real.may(other.real.flags) ||
           std::max(real.low, other.real.low) <=
               std::min(real.high, other.real.high);
  }

  Cell operator|(const Cell &other) const {
    return {real | other.real, integer | other.integer};
  }
  bool operator==(const Cell &) const = default;
};

/// Lane `lane` of it is `cellAt(lane)`, called in increasing order.
template <typename CellAt>
Tile tileOfCells(program::Type type, CellAt cellAt) {
  Tile tile{std::move(type)};
  if (isFloat(tile.type.dtype))
    tile.floats = Lanes<Enclosure>::generate(
        tile.size(), [&](int64_t lane) { return cellAt(lane).real; });
  else
    tile.integers = Lanes<Range>::generate(
        tile.size(), [&](int64_t lane) { return cellAt(lane).integer; });
  return tile;
}

} // namespace tilefuzz::oracle
