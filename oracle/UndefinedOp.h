// How an op tells the evaluator that the program is undefined.

#pragma once

#include <stdexcept>

namespace tilefuzz::oracle {

/// It never leaves the oracle. The message continues a sentence that starts
/// with the op's name, as in "divides by zero".
struct UndefinedOp : std::runtime_error {
  explicit UndefinedOp(const std::string &message,
                       bool dependsOnRounding = false)
      : std::runtime_error(message), dependsOnRounding(dependsOnRounding) {}
  /// For an op that needs a lane which an earlier op left undefined.
  static UndefinedOp meetingLane(const std::string &message) {
    UndefinedOp error(message);
    error.meetsUndefinedLane = true;
    return error;
  }

  /// As in `program::Diagnostic`.
  bool dependsOnRounding;
  bool meetsUndefinedLane = false;
};

} // namespace tilefuzz::oracle
