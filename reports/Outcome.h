// The one value that sums up a run. Every exit status and report comes from it.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tilefuzz::reports {

struct Outcome {
  /// Each outranks those before it.
  enum class Status : uint8_t {
    Clean,
    /// No failure was seen, but what was asked for was not checked.
    Incomplete,
    /// Stored results cannot be read.
    Damaged,
    Failed,
  };
  Status status = Status::Clean;
  /// Why it is not clean, one sentence each, apart from `news`.
  std::vector<std::string> problems;
  /// The findings that are new or back, or the cases that fail unexpectedly.
  int64_t news = 0;

  /// Each program or case counts in one of these. `compiled` takes the place of
  /// `passed` where the user asked for no more. Known failures are `failed`
  /// too.
  int64_t passed = 0;
  int64_t compiled = 0;
  int64_t failed = 0;
  int64_t unchecked = 0;
  /// How many are `unchecked` for each reason.
  std::map<std::string, int64_t> reasons;

  bool isClean() const { return status == Status::Clean; }
  int64_t total() const { return passed + compiled + failed + unchecked; }

  void addProblem(Status kind, std::string sentence);
  void addNews(int64_t count);
  void addUnchecked(const std::string &reason, int64_t count = 1);
  Outcome &operator+=(const Outcome &more);
};

std::string_view name(Outcome::Status status);

/// Such as `90 passed, 2 failed, 8 not checked`.
std::string countsOf(const Outcome &outcome);

/// What was not checked, and the problems, each after a blank line.
std::string caveatsOf(const Outcome &outcome);

/// The lines that end a summary: the caveats and the result.
std::string summary(const Outcome &outcome);

} // namespace tilefuzz::reports
