// A finding with what it was seen on, and with its repro.

#pragma once

#include "program/Program.h"
#include "reports/Records.h"

namespace tilefuzz::harness {

struct StoredFinding {
  reports::Finding finding;
  reports::Setup setup;
};

/// A finding with the program that shows it.
struct Exemplar {
  StoredFinding stored;
  program::Program repro;
};

} // namespace tilefuzz::harness
