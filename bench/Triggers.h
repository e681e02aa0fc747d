// Recognises the shapes of program that have broken real compilers.

#pragma once

#include "program/Program.h"

namespace tilefuzz::bench {

std::vector<std::string> triggerNames();

/// The names of the shapes that `program` contains.
std::vector<std::string> triggersOf(const program::Program &program);

} // namespace tilefuzz::bench
