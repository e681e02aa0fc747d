// What the oracle knows of one value in one instance.

#pragma once

#include "oracle/Enclosure.h"
#include "oracle/Lanes.h"
#include "program/Type.h"

namespace tilefuzz::program {
struct Diagnostic;
} // namespace tilefuzz::program

namespace tilefuzz::oracle {

/// Counts of finite, non-zero, computed elements, by how tightly the oracle
/// knows them. docs/oracle.md defines the classes.
struct Tightness {
  int64_t exact = 0;
  int64_t bounded = 0;
  int64_t undecided = 0;

  int64_t total() const { return exact + bounded + undecided; }
  double undecidedShare() const {
    return total() == 0 ? 0 : double(undecided) / double(total());
  }
  Tightness &operator+=(const Tightness &other);
};

/// What any of the lanes of one or more tiles may hold.
struct Summary {
  /// Every defined lane holds one value.
  bool isExact = true;
  bool hasUndefined = false;
  bool mayBeNaN = false;
  bool mayBeInfinite = false;
  bool mayBeZero = false;
  /// The ends of the finite values. `least > greatest` if there are none.
  double least = INFINITY;
  double greatest = -INFINITY;

  double magnitude() const { return std::max({-least, greatest, 0.0}); }
  Summary &operator|=(const Summary &other);
};

/// Where a block pointer or a descriptor points, in elements.
struct Window {
  int64_t base = 0;
  program::Shape shape, strides, offsets;
};

struct OpenSum;

/// A scalar or a tile, with lanes in row-major order. It is cheap to copy.
struct Tile {
  program::Type type;
  /// Set for floats.
  Lanes<Enclosure> floats;
  /// Set for integers, and for pointers as offsets in elements into `buffer`.
  Lanes<Range> integers;
  /// For pointers and windows, the index of the parameter they came from.
  size_t buffer = 0;
  /// Set for block pointers and descriptors.
  std::shared_ptr<const Window> window;

  /// Set for products: what an add that is fused with them may see instead.
  Lanes<Enclosure> unrounded;
  /// Set for sums that the target may regroup with later ones.
  Lanes<OpenSum> sums;
  /// Set if any lane comes from constants and padding alone: which do.
  Lanes<bool> filler;
  /// Whether it was made from the bits of a rounded product, which a compiler
  /// may find again behind a `bitcast`.
  bool hidesProduct = false;
  /// The broken rule that left lanes undefined, unless a mask did.
  std::shared_ptr<const program::Diagnostic> breach;

  /// Exact numbers. `bits` has an entry for each lane, or one for all.
  static Tile exactly(program::Type type, llvm::ArrayRef<Bits> bits);
  /// Every lane may hold every value.
  static Tile anything(program::Type type);

  int64_t size() const { return type.elements(); }

  // The rest is for numbers and pointers, not for windows.

  /// That of the lanes: a pointer's offsets are i64.
  DType valueDType() const {
    return type.isPointer() ? DType::I64 : type.dtype;
  }
  bool isUndefined(int64_t lane) const;
  bool isExact(int64_t lane) const;
  /// Whether every lane is defined and holds one value.
  bool isExact() const;
  bool allows(int64_t lane, Bits bits) const;
  /// An allowed value: the only one if the lane is exact, 0 if it is undefined.
  Bits representative(int64_t lane) const;
  /// The allowed values, for messages.
  std::string describe(int64_t lane) const;

  Summary summary() const;
  /// Of the lanes where `mask` is 1, if one is given.
  Tightness tightness(const Lanes<Range> &mask = {}) const;

  /// A tile of numbers with one lane replaced by an exact value.
  Tile withLane(int64_t lane, Bits bits) const;
};

} // namespace tilefuzz::oracle
