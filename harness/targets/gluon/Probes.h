// Tiny programs that show how a release spells Gluon.

#pragma once

#include "harness/run/Architecture.h"
#include "harness/targets/gluon/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::gluon {

struct Probe {
  /// It compiles with this on only where the release has that spelling.
  bool Dialect::*spelling;
  program::Program program;
};

/// Those that matter on `arch`. Each may use the spellings before it.
std::vector<Probe> spellingProbes(Arch arch);

/// What every release that tilefuzz takes can compile, in whichever dialect.
program::Program basicProbe();

} // namespace tilefuzz::harness::gluon
