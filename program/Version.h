// The oldest version of the `.tile` format that can hold an op or a program.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

int versionOf(const Program &program, const Op &op);
int versionOf(const Program &program);

} // namespace tilefuzz::program
