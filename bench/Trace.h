// One instance's run, and which elements of it a store depends on.

#pragma once

#include "oracle/Evaluator.h"

namespace tilefuzz::bench {

/// A value as it was defined on one trip of the loops around it.
struct Execution {
  const program::Op *op;
  program::ValueId value;
  oracle::Tile tile;
  /// By lane; a block pointer or a descriptor has one. A lane is live if a
  /// written element depends on it through the ops' structure, whatever the
  /// numbers are. Only masks, boundary checks, conditions and the indices of
  /// `gather` cut that chain.
  std::vector<bool> live;
};

/// Every definition of a value in `instance`, in order. `program` must be
/// defined on the input set.
std::vector<Execution> trace(const program::Program &program, size_t inputSet,
                             int64_t instance);

} // namespace tilefuzz::bench
