// The ops of the language that the in-tree compiler does not take.

#pragma once

#include "program/Program.h"

namespace tilefuzz::compiler {

struct Gap {
  program::OpKind op;
  std::string_view reason;
};

/// An op that is listed here gives `unsupported`, and never reaches the
/// importer, whose case for it can be `llvm_unreachable`. There is none: the
/// compiler takes the whole language.
inline constexpr std::array<Gap, 0> gaps = {};

/// The first op of `program` that is among `declared`, as `op: reason`.
inline std::optional<std::string> findGap(const program::Program &program,
                                          llvm::ArrayRef<Gap> declared = gaps) {
  std::optional<std::string> found;
  walk(program.body, [&](const program::Op &op) {
    for (const Gap &gap : declared)
      if (!found && gap.op == op.kind)
        found = std::string(name(op.kind)).append(": ").append(gap.reason);
  });
  return found;
}

} // namespace tilefuzz::compiler
