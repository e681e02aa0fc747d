// The two kinds of error that tilefuzz reports about anything but the compiler
// under test, whose failures are verdicts.

#pragma once

#include <stdexcept>

namespace tilefuzz {

/// A file or an option is wrong. The message names the cause and its place.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// This machine cannot do what was asked. The message says what to do next.
struct EnvironmentError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace tilefuzz
