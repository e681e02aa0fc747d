// The failures that await their diagnosis.

#pragma once

#include "harness/triage/Reduction.h"

#include <deque>

namespace tilefuzz::harness {

struct Job {
  FailingCase original;
  std::string seed;
  /// A failure to compile is a finding already, and is stored as that. This is
  /// its id. A kernel's failure is stored in `backlog/`.
  std::string findingId;
  /// What an earlier reduction left.
  std::optional<program::Program> best;
  /// Lasts for one run.
  HangSearch search;
  /// Where the backlog has stored it.
  std::filesystem::path file;
};

/// A compile hang costs several deadlines, or as much as dozens of other jobs.
/// One that an earlier run left, or whose reduction has begun, never waits.
enum class Hangs : uint8_t { Wait, MayBeTaken };

/// Threads may share one.
class Backlog {
public:
  /// Takes up what earlier campaigns on `setup` left in `out`, and adds a line
  /// to `notices` for each entry that cannot be read.
  Backlog(const std::filesystem::path &out, reports::Setup setup,
          std::vector<std::string> &notices);

  /// One for each kernel that waits in a campaign's folder, on any target.
  static std::vector<std::filesystem::path>
  filesIn(const std::filesystem::path &out);

  /// Findings come first, since each is known to be distinct.
  void add(Job job);
  /// The job stays on disk until it is `done`.
  /// Kernels and failures to compile take turns, so that many of the latter do
  /// not keep a wrong result waiting. Compile hangs come last.
  std::optional<Job> take(Hangs hangs);
  /// For a kernel that needed no diagnosis.
  void returnTurn();
  static void done(const Job &job);

  bool empty(Hangs hangs = Hangs::MayBeTaken) const;
  /// For each verdict, the first kernel that waits, and how many do.
  std::vector<std::pair<Job, int64_t>> kernels() const;

private:
  std::filesystem::path root;
  reports::Setup setup;
  mutable std::mutex mutex;
  std::deque<Job> jobs;
  bool isKernelsTurn = true;
  /// Those that found it full.
  std::map<program::Verdict, int64_t> overflow;

  std::filesystem::path fileOf(const Job &job) const;
};

} // namespace tilefuzz::harness
