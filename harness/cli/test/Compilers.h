// Scripted compilers that pass, refuse or assert.

#pragma once

#include "harness/run/test/ScriptedAdapter.h"

namespace tilefuzz::harness {

/// Asserts on the programs whose text matches the shell pattern.
inline std::string badOn(const std::string &pattern) {
  return scriptedAdapter("case $request in " + pattern +
                         ") refuse assert boom;; *) accept;; esac");
}

/// The in-tree compiler with a planted fault that tilefuzz is not told of.
inline std::string withBug(const std::string &fault) {
  return R"(exec:read -r hello; { echo "$hello" | jq -c '.faults = [")" +
         fault + R"("]'; cat; } | "$TILEFUZZ_BIN/tilefuzz-builtin")";
}

inline const std::string good = scriptedAdapter("accept");
inline const std::string refusing = scriptedAdapter("refuse unsupported never");
inline const std::string bad = badOn(R"(*"= cast "*)");

} // namespace tilefuzz::harness
