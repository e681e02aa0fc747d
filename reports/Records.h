// The plain records that reports are made from.

#pragma once

#include "program/Verdict.h"

#include <map>
#include <string>
#include <vector>

namespace tilefuzz::reports {

/// What was tested, and on what.
struct Setup {
  /// As given to `--target`.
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

  bool operator==(const Setup &) const = default;
};

struct Finding {
  std::string id;
  program::Verdict verdict = program::Verdict::Crash;
  /// What all of its hits have in common.
  std::string signature;
  /// The stage and pass that failed, or `unknown`.
  std::string blame;
  /// The symptom of the repro.
  std::string message;
  int64_t hits = 1;
  int ops = 0;
  /// The path of the smallest failing program.
  std::string repro;
  /// Whether the minimizer ran to its end.
  bool minimized = false;
  /// For `tilefuzz gen`, in decimal. Empty for a capability probe.
  std::string seed;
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

struct Campaign {
  Setup setup;
  uint64_t seed = 0;
  int64_t programs = 0;
  double seconds = 0;
  bool interrupted = false;
  std::map<program::Verdict, int64_t> verdicts;
  /// Of the programs that were tried again with another launch or target.
  std::map<program::Verdict, int64_t> variants;
  /// Why programs were neither passed nor findings, with counts.
  std::map<std::string, int64_t> reasons;
  /// Failures that a fresh worker did not repeat, with counts.
  std::map<std::string, int64_t> unconfirmed;
  OracleShares oracle;
  CpuSeconds cpuSeconds;
  /// From feature name to programs.
  std::map<std::string, int64_t> features;
  /// How many pairs of features occurred together.
  int64_t featurePairs = 0;
  /// Features that an earlier campaign's target had, with today's reason.
  std::map<std::string, std::string> lostCapabilities;
  std::vector<Finding> findings;
};

/// One file of `tilefuzz check` or `tilefuzz replay`.
struct CaseResult {
  std::string file;
  program::Verdict expected = program::Verdict::Pass;
  program::Verdict verdict = program::Verdict::Pass;
  std::string message;
  double seconds = 0;

  enum class Outcome { Passed, Failed, Skipped };
  Outcome outcome = Outcome::Passed;
  /// For a replay on the emulator, whether it gave a GPU's recorded bits.
  std::optional<bool> matchesRecording;
};

struct Check {
  std::string device;
  std::vector<CaseResult> cases;

  int64_t count(CaseResult::Outcome outcome) const {
    int64_t found = 0;
    for (const CaseResult &each : cases)
      found += each.outcome == outcome;
    return found;
  }
};

} // namespace tilefuzz::reports
