// Location marks in MLIR's pretty form, which JAX prints and no parser reads.
//
// They lack the `loc(...)` around them, and the quotes around a file's name:
//
//   tt.return [unknown]
//   %1 = tt.load %0 : !tt.ptr<f32> "/get"(#loc39)
//   #loc39 = /src/kernel.py:7:13 to :28

#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace tilefuzz::harness::ttir {

struct PrettyMark {
  /// A call site may run over several lines.
  size_t length = 0;
  /// With each file's name in quotes, as in an ordinary mark.
  std::string quoted;
};

/// The mark that opens `text`, if one does and ends an op or an argument.
std::optional<PrettyMark> readPrettyMark(llvm::StringRef text);

/// The length of the string literal that opens `text`, with its quotes. One
/// that was cut short ends with its line.
size_t stringLength(llvm::StringRef text);

} // namespace tilefuzz::harness::ttir
