// Strided arrays in buffers of their own.
//
// Accesses are defined by construction. The buffer is sized from the range of
// each index, so none is out of bounds. An output serves one store, and has a
// stride for every axis and every Sweep that exceeds all that lies inside it,
// so no two lanes, trips or instances write one address. Only atomics may
// meet, in a buffer that nothing else reads.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// The indices that are accessed along one axis, both ends included.
struct Reach {
  int64_t least, greatest;
};

struct Layout {
  /// A Sweep that no axis follows moves the base instead.
  struct Batch {
    Sweep sweep;
    Amount stride;
  };

  /// By axis, in elements.
  llvm::SmallVector<Amount, 3> strides;
  /// The axes from fastest to slowest.
  llvm::SmallVector<int, 4> order;
  std::vector<Batch> batches;
  /// Where in the buffer all indices are 0.
  int64_t origin = 0;
  /// The buffer's length.
  int64_t elements = 1;
};

struct LayoutNeeds {
  bool isOutput = false;
  /// Contiguous along one axis, with all else a multiple of `alignment`.
  bool isAligned = false;
  /// The last axis is the fastest.
  bool isRowMajor = false;
  /// Trips and instances should often meet at one address.
  bool isShared = false;
};

Layout drawLayout(Draft &draft, const Frame &frame,
                  llvm::ArrayRef<Reach> reaches, LayoutNeeds needs);

} // namespace tilefuzz::generator
