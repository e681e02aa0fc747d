// Random programs that are valid, defined on their inputs, and tightly judged.

#pragma once

#include "program/Program.h"

#include <set>

namespace tilefuzz::generator {

struct Options {
  /// One of `profiles()`.
  std::string profile = "default";
  /// Names from `program::features` that no program may contain.
  std::set<std::string> without;
  /// Programs grow for this many times as long as usual.
  int length = 1;
};

std::vector<std::string> profiles();

/// The same seed and options give the same program on every machine. Safe to
/// call from many threads. Throws InputError for options that cannot be met.
program::Program generate(uint64_t seed, const Options &options = {});

/// Some of the features that `generate` sets out to give that program. This
/// costs next to nothing.
std::set<std::string> plannedFeatures(uint64_t seed, const Options &options);

} // namespace tilefuzz::generator
