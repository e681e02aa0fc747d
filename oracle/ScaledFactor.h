// One factor of a `dot_scaled`, unpacked and multiplied by its scales.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Tile.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

struct ScaledFactor {
  /// Side 0 is the left factor of `op`. `values` is indexed by ValueId.
  ScaledFactor(const program::Op &op, int side, llvm::ArrayRef<Tile> values,
               const Contract &contract);

  /// As f64, which holds each exactly.
  Tile numbers;
  /// A tensor core may align a lane that is below this as if it were this.
  Lanes<double> leastNormals;
  /// The magnitude that it aligns each scale as, for each line and each group
  /// of the depth. Empty without scales.
  std::vector<double> scaleSizes;
};

} // namespace tilefuzz::oracle
