// The two kinds of error that tilefuzz reports about anything but the compiler
// under test, whose failures are verdicts.

#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace tilefuzz {

/// A file or an option is wrong. The message names the cause and its place.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// This machine cannot do what was asked. The message says what to do next.
struct EnvironmentError : std::runtime_error {
  /// For those who go on in another way, or give advice.
  enum class Cause : uint8_t {
    Other,
    NoDriver,
    /// The toolkit's stub was loaded in the driver's place.
    StubDriver,
    NoGpu,
    NoScratch,
    CannotStart,
    /// A worker started, but does not speak the protocol.
    NoHello,
    /// An adapter started, but finds its compiler missing.
    NoCompiler,
  };

  explicit EnvironmentError(const std::string &message,
                            Cause cause = Cause::Other)
      : std::runtime_error(message), cause(cause) {}

  /// A machine without a GPU is normal. One whose GPU is broken is not.
  bool meansNoGpu() const {
    return cause == Cause::NoDriver || cause == Cause::StubDriver ||
           cause == Cause::NoGpu;
  }

  Cause cause;
};

/// In a worker's `error` message, in the order of the enum.
inline constexpr auto environmentCauseNames = std::to_array<std::string_view>(
    {"other", "no-driver", "stub-driver", "no-gpu", "no-scratch",
     "cannot-start", "no-hello", "no-compiler"});

constexpr const auto &namesOf(EnvironmentError::Cause) {
  return environmentCauseNames;
}

} // namespace tilefuzz
