// Statistics over generated programs: what they contain, how tightly the oracle
// knows their outputs, and how well those show errors.

#pragma once

#include "bench/Noticing.h"

#include <map>

namespace tilefuzz::bench {

struct Tally {
  int64_t caught = 0;
  int64_t missed = 0;
  int64_t undefined = 0;

  void add(Outcome outcome);
  /// Of the tries that have outputs.
  double caughtShare() const;
};

struct Census {
  int64_t programs = 0;
  int64_t inputSets = 0;
  /// Input sets on which their program is undefined. There should be none.
  int64_t undefinedSets = 0;
  /// Each program's `countOps`.
  std::vector<int> sizes;
  /// How many programs have each.
  std::map<std::string, int64_t> features, triggers;

  /// Sums over programs of the shares of their written elements, each program
  /// pooling its input sets. A program with no element to count adds nothing.
  double exact = 0;
  double undecided = 0;
  int64_t mostlyUndecided = 0;

  Tally noticing;
  std::map<program::OpKind, Tally> noticingByOp;

  void add(const program::Program &program);
  void addTries(const std::vector<Try> &tries);

  /// The ops, dtypes and legal `op.dtype` pairs that no program has.
  std::vector<std::string> missingFeatures() const;
};

/// Every `op.dtype` that the language allows.
std::vector<std::string> legalPairs();

} // namespace tilefuzz::bench
