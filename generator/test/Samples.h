// Generated programs for tests.

#pragma once

#include "generator/Generator.h"

namespace tilefuzz::generator {

/// Calls `check` on the programs of the seeds below `count`, and names the seed
/// in any failure.
template <typename Check>
void forEachProgram(uint64_t count, const Options &options, Check &&check) {
  for (uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}, profile {}", seed, options.profile));
    check(generate(seed, options));
  }
}

} // namespace tilefuzz::generator
