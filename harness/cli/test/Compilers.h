// Scripted compilers that pass, refuse or assert.

#pragma once

#include "harness/targets/test/ScriptedAdapter.h"

namespace tilefuzz::harness {

/// Asserts on the programs whose text matches the shell pattern.
inline std::string badOn(const std::string &pattern) {
  return scriptedAdapter("case $request in " + pattern +
                         ") refuse assert boom;; *) accept;; esac");
}

inline const std::string good = scriptedAdapter("accept");
inline const std::string refusing = scriptedAdapter("refuse unsupported never");
inline const std::string bad = badOn(R"(*"= cast "*)");

} // namespace tilefuzz::harness
