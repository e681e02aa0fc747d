// How closely a program is held to the rules of the language.

#pragma once

#include <cstdint>

namespace tilefuzz::oracle {

enum class Reading : uint8_t {
  /// For people's kernels. A program is undefined only if an output or an
  /// access depends on something undefined. Any other breach is a warning.
  Lenient,
  /// For the programs that tilefuzz makes. Every breach makes it undefined, so
  /// that no compiler has an excuse.
  Strict,
};

} // namespace tilefuzz::oracle
