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
/// to be stated: const, range, splat, broadcast, cast and block_ptr.
bool needsStatedType(OpForm form);

/// The result types of `op`, whose own `results` and regions are not read.
/// A single result must have the `stated` type, if given. Throws TypeError.
std::vector<Type> inferTypes(const Program &program, const Op &op,
                             const std::optional<Type> &stated);

/// Throws TypeError unless the rank, extents and size are legal.
void checkShape(const Type &type);

} // namespace tilefuzz::program
