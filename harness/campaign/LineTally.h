// Counts the source lines that a run's programs reach.

#pragma once

#include "harness/campaign/Focus.h"
#include "harness/run/LineWatch.h"
#include "reports/Records.h"

#include <mutex>

namespace tilefuzz::harness {

/// Threads may share one.
class LineTally {
public:
  LineTally(const LineTable &table, std::vector<Focus> foci);

  /// The lines in focus, and all that are not yet common in this run. The rest
  /// cost a compile nothing.
  Watchlist watchlist() const;

  void add(const LinesReached &reached, double seconds, bool passed);

  /// Fills in the files, the timeline and the foci.
  void copyTo(reports::LineCoverage &coverage) const;

private:
  const LineTable &table;
  std::vector<Focus> foci;
  mutable std::mutex mutex;
  /// For each line, and for each focus.
  std::vector<int64_t> programsByLine;
  std::vector<int64_t> programsByFocus;
  PassFiles passes;
  /// Each time that a line was new.
  std::vector<reports::LineCoverage::Moment> gains;
  double latest = 0;

  std::vector<std::string> missedIn(const Focus &focus) const;
};

} // namespace tilefuzz::harness
