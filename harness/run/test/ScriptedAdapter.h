// Adapters written in a line of shell, for tests.

#pragma once

#include <string>

namespace tilefuzz::harness {

/// A `--target` that says `hello` with the further JSON `fields`, in which the
/// shell expands variables, and then runs `onCompile` with each $request.
inline std::string scriptedAdapter(const std::string &onCompile,
                                   const std::string &fields = "") {
  return R"(exec:read -r hello; cat <<END
{"type": "hello", "protocol": 1, "name": "script")" +
         (fields.empty() ? "" : ", " + fields) + R"(}
END
refuse() { echo "{\"type\": \"refused\", \"verdict\": \"$1\", \"message\": \"$2\"}"; }
accept() { echo '{"type": "artifact", "artifact": {"ptx": "", "entry": "k", "arch": "sm_90", "grid": [1, 1, 1], "threads": 32, "shared_bytes": 0, "arguments": ['"${1:-}"']}}'; }
while read -r request; do )" +
         onCompile + "; done";
}

} // namespace tilefuzz::harness
