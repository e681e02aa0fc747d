// Takes the windows out of a program: its block pointers and descriptors.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

/// Replaces each block pointer, or each descriptor, by its scalars, and each
/// access through one by a masked load or store. The meaning stays.
void lowerWindows(Program &program, Type::Kind kind);

} // namespace tilefuzz::program
