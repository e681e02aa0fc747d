// A compiler's source lines, and where their code is in its library.

#pragma once

#include "harness/run/Target.h"

namespace tilefuzz::harness {

struct LineTable {
  struct Line {
    /// An index into `files`.
    uint32_t file;
    uint32_t number;

    auto operator<=>(const Line &) const = default;
  };
  /// Where a statement starts. A line that was inlined has several.
  struct Site {
    /// From the library's address in memory.
    uint32_t offset;
    /// An index into `lines`.
    uint32_t line;
  };

  /// From the root of the sources. All three are sorted.
  std::vector<std::string> files;
  std::vector<Line> lines;
  std::vector<Site> sites;

  /// Empty if the library has no debug information on those sources, or is not
  /// for x86-64.
  static LineTable read(const CodeBase &code);
};

} // namespace tilefuzz::harness
