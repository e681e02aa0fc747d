// What a failure's message says that a decision may rest on.
//
// Whoever makes the message, or first reads a compiler's, sets the kind. No
// later code looks at the words.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilefuzz::program {

enum class FailureKind : uint8_t {
  Other,
  /// The compiler ended with a signal or a status, and said nothing.
  Silent,
  /// The operands of a dot are under the target's least size.
  SmallDot,
  /// This machine's ptxas does not know the PTX's version or architecture.
  AssemblerTooOld,
  OutOfGpuMemory,
  /// An assertion in the kernel stopped it.
  DeviceAssertion,
  SharedMemoryFault,
  /// The first wrong element is one that no store should write.
  StrayWrite,
  /// The first wrong element is as it was before the launch.
  MissingWrite,
  /// See `Diagnostic::dependsOnRounding`.
  DependsOnRounding,
  /// The emulator gave up on a kernel that was still at work.
  StepLimit,
  /// The race is on global memory, where the kernel and not its compiler
  /// decides the order.
  GlobalRace,
};

/// As stored, in the order of the enum.
inline constexpr auto failureKindNames = std::to_array<std::string_view>(
    {"other", "silent", "small-dot", "assembler-too-old", "out-of-gpu-memory",
     "device-assertion", "shared-memory-fault", "stray-write", "missing-write",
     "depends-on-rounding", "step-limit", "global-race"});

constexpr const auto &namesOf(FailureKind) { return failureKindNames; }

} // namespace tilefuzz::program
