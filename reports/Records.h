// The plain records that reports are made from.

#pragma once

#include "program/Verdict.h"
#include "reports/Finding.h"
#include "reports/Outcome.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tilefuzz::reports {

/// What a `pass` means.
enum class Mode : uint8_t {
  /// The kernel ran, and was right.
  Run,
  /// It compiled, and the user asked for no more.
  CompileOnly,
  /// It compiled, and nothing here could run it.
  Unrun,
};

/// What was tested, and on what.
struct Setup {
  /// As given to `--target`, without what looks like a secret.
  std::string target;
  std::string name;
  std::string release;
  std::map<std::string, std::string> identity;
  std::string arch;
  std::vector<std::string> faults;
  /// `gpu`, `emulator` or `none`.
  std::string device;
  /// Empty unless the device is a GPU.
  std::string gpu;
  /// The compiler's limits, in CPU seconds and MiB. Zero when not known.
  double timeout = 0;
  int64_t memory = 0;
  bool optimizePtx = true;
  /// Optional passes that were left out.
  std::vector<std::string> skip;
  /// Whether the device is `none` although the user did not ask for that.
  bool lacksDevice = false;
  /// Whether the device is the emulator, and that has never been compared with
  /// a GPU of this architecture.
  bool isUnverified = false;

  /// Whether `target` has a command or a path in it.
  bool namesProgram() const {
    return target.find(':') != std::string::npos &&
           !target.starts_with("builtin:");
  }
  Mode mode() const {
    if (device != "none")
      return Mode::Run;
    return lacksDevice ? Mode::Unrun : Mode::CompileOnly;
  }
  bool operator==(const Setup &) const = default;
};

/// How tightly the oracle knew what was written. They add to 1, or are all 0.
struct OracleShares {
  double exact = 0;
  double bounded = 0;
  double undecided = 0;
};

struct CpuSeconds {
  double generate = 0;
  double oracle = 0;
  double compile = 0;
  double assemble = 0;
  double execute = 0;
  double triage = 0;
  double other = 0;

  CpuSeconds &operator+=(const CpuSeconds &more) {
    generate += more.generate;
    oracle += more.oracle;
    compile += more.compile;
    assemble += more.assemble;
    execute += more.execute;
    triage += more.triage;
    other += more.other;
    return *this;
  }
  double total() const {
    return generate + oracle + compile + assemble + execute + triage + other;
  }
};

/// Elements by their observed over their allowed error, in the bins of
/// `oracle::ErrorBins`: up to 1/256, 1/128 and so on to 1, and then above it.
struct ErrorHistogram {
  std::array<int64_t, 10> bins = {};

  ErrorHistogram &operator+=(const ErrorHistogram &more) {
    for (size_t bin = 0; bin < bins.size(); ++bin)
      bins[bin] += more.bins[bin];
    return *this;
  }
};

/// Which elements a mismatch has wrong, around the first that is.
struct WrongTile {
  std::string buffer;
  /// In the whole buffer.
  int64_t wrong = 0;
  /// Set if no store should write the first. The elements are then a stretch of
  /// the buffer from this index, and otherwise the tile of that store.
  std::optional<int64_t> start;
  std::vector<int64_t> shape;

  enum Mark : char { Right = '.', Wrong = 'x', Unwritten = '-', Stray = '!' };
  /// A mark for each element, in row-major order.
  std::string marks;
};

/// What became of programs that a run tried beside those that it counts.
struct Reach {
  int64_t passed = 0;
  int64_t failed = 0;
  /// By reason.
  std::map<std::string, int64_t> unchecked;
};

/// One of several architectures that a run spreads its programs over.
struct ArchShare {
  Setup setup;
  Reach reach;
};

/// Which of its target's source lines a run's checked programs reached.
struct LineCoverage {
  struct File {
    std::string path;
    /// The one that runs nearly all that was reached of it, if there is one.
    std::string pass;
    /// For each of its lines that has code.
    std::vector<bool> isReached;
  };
  /// From the start of the run.
  struct Moment {
    double seconds = 0;
    int64_t reached = 0;
  };
  struct Focus {
    /// As given to `--focus`.
    std::string name;
    int64_t lines = 0;
    int64_t reached = 0;
    /// Those that reached any, and passed.
    int64_t programs = 0;
    /// Such as `lib/A.cpp:10-14,20`.
    std::vector<std::string> missed;
  };

  /// Runs that agree in this have the same lines.
  std::string build;
  /// Empty if nothing was measured.
  std::vector<File> files;
  /// By any run of that build in its folder.
  int64_t reachedEver = 0;
  std::vector<Moment> timeline;
  std::vector<Focus> foci;
};

/// One run of `tilefuzz fuzz`: a night.
struct Campaign {
  Setup setup;
  /// As in `Sight`.
  std::string started;
  /// Shared by the runs that make up one night of a folder, as merged shards
  /// do. With zero, the run is a night by itself.
  int64_t night = 0;
  uint64_t seed = 0;
  int64_t programs = 0;
  double seconds = 0;
  bool interrupted = false;
  enum class End : uint8_t {
    /// At its time or count; or by a signal, if it had neither and is no shard.
    Completed,
    Stopped,
    /// It is still going, was killed, or met an error.
    Unfinished,
    /// It stands for a shard that `merge` expected and did not get.
    Missing,
  };
  End end = End::Completed;
  /// False with `--count 0`.
  bool drawsPrograms = true;
  /// The folder that it was merged from, if any.
  std::string shard;
  /// The probes, cases of `--from` and old repros that it ran first.
  Reach replayed;
  /// The confirmed failures that its folder's backlog holds.
  int64_t waiting = 0;
  /// What cannot be read in its folder, one sentence each.
  std::vector<std::string> damage;
  /// The findings, by id, with a failure that `--baseline` lacks. Only a mark
  /// makes them known.
  std::vector<std::string> regressions;
  /// The name and release of `--baseline`, if any.
  std::string baseline;
  /// For each target of `--also`.
  std::map<std::string, Reach> otherTargets;
  /// Empty unless there are several. The first is that of `setup`.
  std::vector<ArchShare> archs;
  std::map<program::Verdict, int64_t> verdicts;
  /// Of the programs that were tried again with another launch or target.
  std::map<program::Verdict, int64_t> variants;
  /// Why programs were neither passed nor findings, with counts.
  std::map<std::string, int64_t> reasons;
  /// Failures that a fresh worker did not repeat, with counts.
  std::map<std::string, int64_t> unconfirmed;
  OracleShares oracle;
  /// By the name of the stored dtype.
  std::map<std::string, ErrorHistogram> errors;
  CpuSeconds cpuSeconds;
  /// From feature name to programs.
  std::map<std::string, int64_t> features;
  /// How many programs were given passes to leave out, and how many each pass.
  int64_t skippingPrograms = 0;
  std::map<std::string, int64_t> skippedPasses;
  /// How many pairs of features occurred together.
  int64_t featurePairs = 0;
  LineCoverage coverage;
  /// From the way in which programs were made, to how many.
  std::map<std::string, int64_t> origins;
  /// Programs that were not tried, since they would only hit a finding again.
  int64_t steeredAway = 0;
  /// Features that an earlier campaign's target had, with today's reason.
  std::map<std::string, std::string> lostCapabilities;
  std::vector<Finding> findings;
  /// Those that failed the night before, and whose repros pass now.
  std::vector<Finding> fixed;
  /// Of the night that it is part of, when it ended.
  Outcome outcome;

  /// One for each architecture.
  std::vector<Setup> setups() const {
    std::vector<Setup> all = {setup};
    for (size_t index = 1; index < archs.size(); ++index)
      all.push_back(archs[index].setup);
    return all;
  }
};

/// One file of `tilefuzz check` or `tilefuzz replay`.
struct CaseResult {
  std::string file;
  program::Verdict expected = program::Verdict::Pass;
  program::Verdict verdict = program::Verdict::Pass;
  std::string message;
  double seconds = 0;
  Mode mode = Mode::Run;
  /// For a replay on the emulator, whether it gave a GPU's recorded bits.
  std::optional<bool> matchesRecording;
  /// Whether it has the expected verdict, but not the expected error.
  bool isAnotherError = false;
  /// One line each.
  std::vector<std::string> warnings;
};

struct Check {
  std::string device;
  std::vector<CaseResult> cases;
  /// What kept cases from the list.
  std::vector<std::pair<Outcome::Status, std::string>> problems;
};

/// One case on one target, for `tilefuzz bisect`.
struct BisectStep {
  std::string target;
  std::string release;
  /// Absent when the target could not be opened.
  std::optional<program::Verdict> verdict;
  std::string message;

  /// `Unknown` is all but a pass and the bug that is being followed.
  enum class State { Good, Bad, Unknown };
  State state = State::Unknown;
};

struct Bisection {
  std::vector<BisectStep> steps;
  /// Indices of the first bad step, and of the first good one after the last
  /// bad.
  std::optional<size_t> firstBad;
  std::optional<size_t> firstFixed;
};

/// One program of `tilefuzz findings verify-fix`.
struct FixTrial {
  /// A file of the finding, and for a mutant the change to it.
  std::string file;
  std::string change;
  program::Verdict verdict = program::Verdict::Pass;
  std::string message;
  bool isSameBug = false;
};

struct FixCheck {
  enum class Outcome { Fixed, NotFixed, Unknown };
  Outcome outcome = Outcome::Unknown;
  std::vector<FixTrial> trials;
};

} // namespace tilefuzz::reports
