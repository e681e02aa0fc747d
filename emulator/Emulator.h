// Runs an Artifact's PTX on the CPU.

#pragma once

#include "emulator/Outcome.h"
#include "program/Artifact.h"

#include <functional>
#include <memory>
#include <span>

namespace tilefuzz::emulator {

/// What the host puts into memory that nobody has written. It is a NaN in f16,
/// bf16 and f32, with a payload that no arithmetic gives.
inline constexpr uint32_t unwrittenWord = 0x7FDB7FDB;

/// Host memory that a launch may access in place.
struct Buffer {
  /// For messages.
  std::string name;
  std::span<uint8_t> bytes;
  /// On the device. No two buffers share the bits from `regionBits` up.
  uint64_t address = 0;
  /// A power of two. Only speed depends on it.
  unsigned elementBytes = 4;
  /// Whether each `unwrittenWord` in it means what its name says.
  bool marksUnwritten = false;
};

/// One launch of a kernel, on any grid and memory.
struct Call {
  std::array<uint32_t, 3> grid = {1, 1, 1};
  /// The bytes of each `.param`, which are padded with zeros.
  std::vector<program::Bytes> arguments;
  std::vector<Buffer> buffers;
};

struct Options {
  /// For the whole launch, and for one block, in warp instructions.
  uint64_t stepLimit = 200'000'000;
  uint64_t blockStepLimit = uint64_t{1} << 32;
  /// Of the host.
  unsigned threads = 1;
  /// How many blocks the device holds at once. Only these can wait for each
  /// other.
  uint64_t residentBlocks = 1024;
  /// Without this, garbage simply reaches the outputs, for an oracle to see.
  bool findsUnwritten = false;
  /// The ISA forbids a use of a `wgmma`'s result before its wait, so that is a
  /// race. With this it waits instead, as the code that ptxas makes of it does.
  bool waitsForProducts = false;
  /// Asked many times a second, by the thread that launches.
  std::function<bool()> isInterrupted;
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
  /// The size of each `.param`.
  std::vector<uint64_t> parameterBytes() const;

  /// Runs the artifact's own grid and arguments, on the buffers in `memory`.
  Outcome run(program::Memory &memory, const Options &options = {}) const;
  /// After a fault, the buffers are as they were.
  Outcome run(const Call &call, const Options &options) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tilefuzz::emulator
