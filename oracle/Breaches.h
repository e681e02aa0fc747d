// Why an op leaves a lane undefined that its operands did not.

#pragma once

#include "oracle/Tile.h"
#include "oracle/UndefinedOp.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

/// The first such lane of `result`, as of a division by zero. `values` is
/// indexed by ValueId.
std::optional<UndefinedOp> findBreach(const program::Op &op,
                                      llvm::ArrayRef<Tile> values,
                                      const Tile &result);

/// Why a `hint` on `x` is false, or may be.
std::optional<UndefinedOp> findFalseHint(const Tile &x, int64_t multiple,
                                         int64_t contiguous);
std::optional<UndefinedOp> findFalseAssumption(const Range &condition);

} // namespace tilefuzz::oracle
