// The names of values and dtypes in printed Python.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness::emit {

/// Whose arrays a script has. Those of JAX are NumPy's while on the CPU.
enum class Library : uint8_t { Torch, Jax };

/// For PyTorch, what holds the dtype's bits: its wide unsigned types are
/// recent, and its bool would hide a byte that is neither 0 nor 1.
std::string_view dtypeIn(Library library, program::DType dtype);

/// As `program::valueNames`, but none means anything else to Python, to a
/// kernel's launcher or to MLIR.
std::vector<std::string> safeNames(const program::Program &program);

} // namespace tilefuzz::harness::emit
