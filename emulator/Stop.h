// The exception that ends decoding or a launch early.

#pragma once

#include "emulator/Outcome.h"

#include <fmt/format.h>

#include <stdexcept>

namespace tilefuzz::emulator {

struct Code;
struct Instruction;

/// Never leaves the emulator: `Kernel` turns it into an `Outcome`.
struct Stop : std::runtime_error {
  Stop(Outcome::Status status, const std::string &message,
       std::vector<const Instruction *> named = {},
       Outcome::Place place = Outcome::Place::Elsewhere)
      : std::runtime_error(message), status(status), named(std::move(named)),
        place(place) {}

  Outcome outcome(const Code &code) const;

  Outcome::Status status;
  /// The instructions in the message.
  std::vector<const Instruction *> named;
  Outcome::Place place;
  /// Of the ISA. It ends the message, after the place where the launch stopped.
  std::string rule;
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

/// As `fault`, for a wrong address in shared memory.
[[noreturn]] inline void faultInSharedMemory(const std::string &message) {
  throw Stop(Outcome::Status::Fault, message, {}, Outcome::Place::SharedMemory);
}

} // namespace tilefuzz::emulator
