// Runs an Artifact's PTX on the CPU.

#pragma once

#include "program/Artifact.h"

#include <memory>

namespace tilefuzz::emulator {

struct Outcome {
  enum class Status {
    Finished,
    /// An access out of bounds or misaligned, or a trap.
    Fault,
    /// Warps race on shared memory, and it matters.
    Race,
    Deadlock,
    StepLimit,
    /// The PTX cannot be read, or uses something that is not emulated.
    Unknown,
  };
  Status status = Status::Finished;
  /// What happened, with the instruction and its line.
  std::string message;
  /// Warp instructions executed.
  uint64_t steps = 0;
  /// Whether a fault is at an address that is, or should be, in shared memory.
  bool isInSharedMemory = false;
};

struct Options {
  /// For the whole launch, in warp instructions.
  uint64_t stepLimit = 200'000'000;
};

/// Decoded once, and run on any number of inputs.
class Kernel {
public:
  /// Never throws for bad PTX: `run` reports it. With `fuse`, a `mul` and an
  /// `add` or `sub` become one `fma` where an optimising ptxas may make them
  /// so.
  explicit Kernel(const program::Artifact &artifact, bool fuse = false);
  ~Kernel();

  /// Whether a GPU may differ in its last bits, as it may for `ex2.approx`.
  bool isApproximate() const;

  /// Runs the whole grid, updating the buffers in `memory`.
  Outcome run(program::Memory &memory, const Options &options = {}) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tilefuzz::emulator
