// The Python exception that a log ends with.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace tilefuzz::harness {

struct PythonException {
  /// Its first line, such as `KeyError: 'x'`.
  std::string message;
  /// Each a `file:function`, innermost first.
  std::vector<std::string> frames;
  /// The source of the innermost frame, if the traceback quotes it.
  std::string statement;
};

/// The first cause of the last exception in `log`. With a `message`, the first
/// cause whose type opens that. Frames of files in a folder named
/// `ignoredFolder` are left out.
std::optional<PythonException>
findException(llvm::StringRef log, llvm::StringRef message = {},
              llvm::StringRef ignoredFolder = {});

} // namespace tilefuzz::harness
