// The type of each op's result, and why an op has none.

#pragma once

#include "program/Program.h"

#include <stdexcept>

namespace tilefuzz::program {

/// An op breaks a typing rule.
struct TypeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Whether operands and attributes leave the result type open, so that it has
/// to be stated: const, range, splat, broadcast, reshape, the casts, block_ptr,
/// descriptor and histogram.
bool needsStatedType(OpForm form);

/// The result types of `op`, whose own `results` are not read. Of regions, only
/// an `if`'s are. A single result must have the `stated` type, if given. Throws
/// TypeError.
std::vector<Type> inferTypes(const Program &program, const Op &op,
                             const std::optional<Type> &stated);

/// What each region of an op takes and yields.
struct RegionTypes {
  size_t regions = 0;
  std::vector<Type> arguments;
  std::vector<Type> yields;
};
/// For an op of `form` with these result types.
RegionTypes regionTypes(OpForm form, const std::vector<Type> &results);

/// Throws TypeError unless the rank, extents and size are legal.
void checkShape(const Type &type);

} // namespace tilefuzz::program
