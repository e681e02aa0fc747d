// Gluon's layouts of tiles in registers: which thread holds which element.

#pragma once

#include "harness/run/Architecture.h"
#include "program/Type.h"

#include <vector>

namespace tilefuzz::harness::gluon {

using Numbers = std::vector<int64_t>;
/// For each bit of an index, how far it moves along each axis of a tile. With
/// the lanes `[[0, 1], [2, 0], ...]`, lane 3 holds the element (2, 1).
using Bases = std::vector<Numbers>;

inline constexpr int laneBits = 5;

struct Layout {
  enum class Kind : uint8_t {
    /// `sizes` for each thread, `lanes`, `warps` and `order`.
    Blocked,
    /// The three lists of bases, and once fitted the `shape` that they span.
    Linear,
    /// `parent` without the axis `index`.
    Slice,
    /// An accumulator of version `index`: `warps`, and an instruction's
    /// `sizes`.
    Mma,
    /// The factor on side `index` of a dot in `parent`, with `width` neighbours
    /// along K in a thread.
    Operand,
    /// An accumulator in tensor memory, in blocks of `sizes`. Only a dot takes
    /// it.
    TensorMemory,
  };
  Kind kind = Kind::Blocked;
  int64_t index = 0;
  int64_t width = 0;
  Numbers sizes, lanes, warps, order;
  Bases registerBases, laneBases, warpBases;
  program::Shape shape;
  /// None or one.
  std::vector<Layout> parent;

  int rank() const;
  bool isMma(int version) const {
    return kind == Kind::Mma && index == version;
  }
  bool operator==(const Layout &) const = default;
};

/// What a kernel runs on.
struct Machine {
  Arch arch;
  int warps = 4;
};

/// The last axis first.
Numbers rowMajor(int rank);

/// Blocked and row-major, with neighbours in neighbouring lanes.
Layout plainLayout(const program::Shape &shape, int warps);
Layout mmaLayout(Numbers warps);
Layout sliceOf(Layout parent, int axis);
Layout operandOf(Layout parent, int side, int64_t width);

/// `layout`, cut or stretched to the shape and the number of warps, so that it
/// outlasts a reduction of either. None if its rank or its machine is another.
std::optional<Layout> fit(Layout layout, const program::Shape &shape,
                          const Machine &machine);

/// Roughly how many elements each thread holds, in a fitted layout.
int64_t elementsPerThread(const Layout &layout, const program::Shape &shape);

/// Whether one thread holds the first two elements along the last axis.
bool holdsPairs(const Layout &layout);

/// The expression that makes a fitted layout.
std::string toPython(const Layout &layout);

} // namespace tilefuzz::harness::gluon
