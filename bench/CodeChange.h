// How two compilations of one program differ.

#pragma once

#include "program/Artifact.h"

namespace tilefuzz::bench {

enum class CodeChange : uint8_t {
  /// At most in comments, and in the numbers of registers and labels.
  None,
  /// The same instructions, but in another order or on other operands.
  Arrangement,
  /// In how often some instruction occurs, or in the shared memory needed.
  Instructions,
};

CodeChange changeBetween(const program::Artifact &one,
                         const program::Artifact &other);

} // namespace tilefuzz::bench
