// A Python whose Triton has a planted bug.

#pragma once

#include "harness/workers/Files.h"

#include <fmt/format.h>

namespace tilefuzz::harness::triton {

/// A Python that runs `patch` on `tl` before it starts the adapter or a script.
inline std::string patchedPython(const ScratchDirectory &scratch,
                                 std::string_view patch) {
  std::filesystem::path script = scratch.path() / "python";
  writeFile(script, fmt::format(R"(#!/bin/sh
exec '{}' -c '
import os, runpy, sys
import triton.language as tl
{}
sys.argv.pop(0)
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")' "$@"
)",
                                TILEFUZZ_TEST_PYTHON, patch));
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  return script;
}

} // namespace tilefuzz::harness::triton
