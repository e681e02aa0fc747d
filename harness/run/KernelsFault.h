// Tells a failure that a kernel brings on itself, by a rule that it only bends.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// Makes the verdict `invalid` if the run fails only with the kernel's false
/// hints, or races where it lacks a barrier.
void reviewWarnings(Rig &rig, const program::Program &program, How how,
                    Trial &trial);

} // namespace tilefuzz::harness
