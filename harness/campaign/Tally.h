// Counts what became of a campaign's programs, in bounded memory.

#pragma once

#include "harness/triage/Trial.h"

namespace tilefuzz::harness {

/// Threads may share one.
class Tally {
public:
  void add(const program::Program &program, const Trial &trial);
  /// A program that was tried again, with another launch or target.
  void addVariant(const Trial &trial);
  /// A failure that a fresh worker did not repeat.
  void addUnconfirmed(const Trial &trial);
  /// A failure on a program that the baseline does not pass either.
  void addExcused(const Trial &trial);
  void addTriage(double cpuSeconds);

  /// Fills in the counts, the oracle's shares and the CPU time.
  void copyTo(reports::Campaign &campaign) const;

private:
  mutable std::mutex mutex;
  reports::Campaign counts;
  /// `counts.oracle` holds sums over this many programs.
  int64_t withOutputs = 0;
};

} // namespace tilefuzz::harness
