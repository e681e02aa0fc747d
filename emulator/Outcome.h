// How a launch on the emulator ended.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tilefuzz::emulator {

/// From the PTX's `.loc` and `.file`. Line 0 is none.
struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

/// Where an instruction came from.
struct Site {
  SourceLine own;
  /// The last line before it that is in the kernel's own file. For code that
  /// was inlined from a library, this is at or near the call.
  SourceLine inKernel;
};

struct Outcome {
  enum class Status {
    Finished,
    /// An access out of bounds or misaligned, or a trap.
    Fault,
    /// Warps or blocks race on memory, and it matters.
    Race,
    Deadlock,
    StepLimit,
    /// The PTX cannot be read, or uses something that is not emulated.
    Unknown,
    /// The kernel called `__assertfail`.
    Assertion,
    /// The outputs depend on memory that nobody wrote.
    Unwritten,
    Interrupted,
  };
  enum class Place {
    Elsewhere,
    /// A fault's address is there, or should be.
    SharedMemory,
    /// A fault's global address is near none.
    NoBuffer,
    /// A race is on it.
    GlobalMemory,
  };

  Status status = Status::Finished;
  /// What happened, with the instruction and its line.
  std::string message;
  /// Warp instructions executed.
  uint64_t steps = 0;
  Place place = Place::Elsewhere;
  /// Of the instructions that the message names, in its order.
  std::vector<Site> sites;
  /// By `vprintf`, block after block.
  std::string printed;
  /// For each buffer of a `Call`, offsets between which all its accesses lie.
  std::vector<std::pair<uint64_t, uint64_t>> touched;
};

} // namespace tilefuzz::emulator
