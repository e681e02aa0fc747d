// Sums, text and JSON for the line coverage of a compiler.

#pragma once

#include "reports/Records.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::reports {

/// Of a file, a pass or the whole compiler.
struct LineCount {
  std::string name;
  int64_t lines = 0;
  int64_t reached = 0;

  double share() const {
    return lines > 0 ? double(reached) / double(lines) : 0;
  }
};

LineCount totalOf(const LineCoverage &coverage);
LineCount countOf(const LineCoverage::File &file);
/// The most lines missed come first. A pass with no name has the files that
/// are no pass's own.
std::vector<LineCount> byPass(const LineCoverage &coverage);

/// Adds the lines of a run on the same build. The timeline and the foci stay.
void addLines(LineCoverage &coverage, const LineCoverage &more);

/// Such as `12,000 of 30,000 lines (40.0%)`.
std::string describe(const LineCount &count);
std::string describe(const LineCoverage::Focus &focus);
/// The lines of a campaign's summary.
std::string summary(const LineCoverage &coverage);

/// Null if nothing was measured, and nothing was in focus.
llvm::json::Value toJSON(const LineCoverage &coverage);
bool fromJSON(const llvm::json::Value &value, LineCoverage &coverage,
              llvm::json::Path path);

} // namespace tilefuzz::reports
