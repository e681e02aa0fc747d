// How a fuzz target says that its input broke a promise.

#pragma once

#include <fmt/format.h>

#include <cstdlib>

namespace tilefuzz::harness {

/// Aborts unless it `holds`, so that libFuzzer saves the input.
inline void require(bool holds, std::string_view promise,
                    std::string_view detail = {}) {
  if (holds)
    return;
  fmt::print(stderr, "broken promise: {}\n{}\n", promise, detail);
  std::abort();
}

} // namespace tilefuzz::harness
