// Waits for processes to end, in tests.

#pragma once

#include "harness/workers/Files.h"
#include "program/Error.h"

#include <functional>
#include <thread>

namespace tilefuzz::harness {

inline bool eventually(const std::function<bool()> &holds) {
  for (int tries = 0; tries < 1000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return holds();
}

/// A zombie has no command line.
inline bool hasEnded(const std::string &pid) {
  try {
    return readFile("/proc/" + pid + "/cmdline").empty();
  } catch (const InputError &) {
    return true;
  }
}

} // namespace tilefuzz::harness
