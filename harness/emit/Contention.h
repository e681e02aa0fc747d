// Which accesses depend on the order that the language gives to those of one
// lane.

#pragma once

#include "program/Program.h"

#include <set>

namespace tilefuzz::harness::emit {

bool accessesMemory(const program::Op &op);

/// The pointers that may be into a buffer that is written and has several
/// accesses. Each of those must give a lane to the same thread, or wait.
std::set<program::ValueId> contendedPointers(const program::Program &program);

} // namespace tilefuzz::harness::emit
