// Gives a program's ops random layouts, and passages through shared memory.

#pragma once

#include "harness/run/Architecture.h"
#include "program/Program.h"

namespace tilefuzz::harness::gluon {

/// A program that has layouts already keeps most of them.
void addLayouts(program::Program &program, Arch arch, uint64_t seed);

} // namespace tilefuzz::harness::gluon
