// Gluon, Triton's language of explicit layouts, as a target. docs/gluon.md
// describes it.

#pragma once

#include "harness/run/TargetTable.h"

namespace tilefuzz::harness::gluon {

/// Its argument is a Python. Opening it probes that Python's Gluon.
TargetKind kind();

} // namespace tilefuzz::harness::gluon
