// The exception that ends decoding or a launch early.

#pragma once

#include "emulator/Emulator.h"

#include <fmt/format.h>

#include <stdexcept>

namespace tilefuzz::emulator {

/// Never leaves the emulator: `Kernel` turns it into an `Outcome`.
struct Stop : std::runtime_error {
  Stop(Outcome::Status status, const std::string &message)
      : std::runtime_error(message), status(status) {}
  Outcome::Status status;
};

/// The PTX cannot be read, or is not emulated.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args &&...args) {
  throw Stop(Outcome::Status::Unknown,
             fmt::format(format, std::forward<Args>(args)...));
}

/// The kernel did something that a GPU would not allow.
template <class... Args>
[[noreturn]] void fault(fmt::format_string<Args...> format, Args &&...args) {
  throw Stop(Outcome::Status::Fault,
             fmt::format(format, std::forward<Args>(args)...));
}

} // namespace tilefuzz::emulator
