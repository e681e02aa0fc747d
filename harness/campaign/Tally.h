// Counts what became of a campaign's programs, in bounded memory.

#pragma once

#include "harness/run/Trial.h"

namespace tilefuzz::harness {

/// Threads may share one.
class Tally {
public:
  /// `origin` may be empty.
  void add(const program::Program &program, const reports::Setup &setup,
           const std::string &origin, const Trial &trial);
  /// A program that was tried again, with another launch or target.
  void addVariant(const Trial &trial);
  void addOnOtherTarget(const reports::Setup &setup, const Trial &trial);
  /// A probe, a given case or an old repro.
  void addReplayed(const reports::Setup &setup, const Trial &trial);
  /// A program on which only the baseline could be judged. For the first of
  /// each verdict it calls `save`, which gives the file.
  void addRegression(const Trial &trial,
                     llvm::function_ref<std::string()> save);
  /// A failure that a fresh worker did not repeat.
  void addUnconfirmed(const Trial &trial);
  /// A failure that the baseline has too.
  void addExcused(const Trial &trial);
  void addTriage(double cpuSeconds);

  /// Fills in the counts, the oracle's shares and the CPU time.
  void copyTo(reports::Campaign &campaign) const;

private:
  mutable std::mutex mutex;
  reports::Campaign counts;
  std::map<std::string, reports::Reach> byArch;
  /// `counts.oracle` holds sums over this many programs.
  int64_t withOutputs = 0;
};

} // namespace tilefuzz::harness
