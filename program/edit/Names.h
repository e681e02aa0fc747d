// Names for the values that have none, so that a result reads well.

#pragma once

#include "program/edit/Graph.h"

namespace tilefuzz::program {

/// Keeps the names that a person chose. The others say what a value is: `a`,
/// `a_ptrs`, `a_tile`, `offsets`, `out`.
void nameValues(Program &program);

} // namespace tilefuzz::program
