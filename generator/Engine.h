// Applies rules from the table in Engine.cpp to a draft.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// Draws which rules the program uses, and applies them until it is large
/// enough.
void growKernel(Draft &draft);

/// Applies one of the program's rules in the innermost scope, if any succeeds.
void growOnce(Draft &draft);

} // namespace tilefuzz::generator
