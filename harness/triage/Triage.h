// Turns a campaign's failures on one target into one finding for each cause.
//
// What is cheap happens at once, in `submit`: a repeat is recognised, and
// anything else is confirmed and saved. What is dear, the diagnosis, waits in a
// backlog until the campaign has time for it, in this run or a later one.

#pragma once

#include "harness/triage/Backlog.h"
#include "harness/triage/Catalogue.h"

namespace tilefuzz::harness {

/// Threads may share one, each with a rig of its own.
class Triage {
public:
  struct Options {
    /// The campaign's folder.
    std::filesystem::path out;
    /// Called at a finding's first hit, once it is saved.
    std::function<void(const reports::Finding &)> onFinding;
    /// Whether another target of the campaign has the same name, so that an
    /// earlier finding goes with the one that it names exactly.
    bool hasNamesake = false;
  };

  struct Result {
    /// The finding that it repeats, if that is known yet.
    std::string findingId;
    /// What a fresh worker made of the program, when that was something else
    /// than the failure. It is then no finding.
    std::optional<Trial> overturned;
  };

  Triage(Options options, const Rig &rig);

  /// What could not be read of earlier campaigns, one line each.
  const std::vector<std::string> &notices() const { return remarks; }

  /// Runs the repro of one more earlier finding, which keeps its identity if it
  /// still fails. False when none is left.
  bool retryEarlier(Rig &rig);

  /// `failing` must have a verdict that is a finding.
  Result submit(Rig &rig, const FailingCase &failing, const std::string &seed);

  bool hasBacklog() const { return !backlog.empty(); }
  /// Diagnoses the next failure, if there is one. Once `shouldStop`, it goes
  /// back with the best program so far.
  void diagnoseNext(Rig &rig, const std::function<bool()> &shouldStop);

  /// Brings the records up to date. The kernels that still wait become one
  /// finding for each verdict, until a later campaign takes them up.
  void finish(const Rig &rig);

  /// Those with a hit in this campaign, by falling number of hits.
  std::vector<reports::Finding> findings() const {
    return catalogue.findings();
  }
  /// The ids of the earlier findings whose repros pass.
  std::vector<std::string> passing() const;

private:
  Options options;
  std::vector<std::string> remarks;
  Catalogue catalogue;
  Backlog backlog;
  std::vector<StoredFinding> earlier;
  std::vector<FindingFolder> standIns;
  std::atomic<size_t> nextEarlier = 0;
  mutable std::mutex mutex;
  std::vector<std::string> passed;
  /// Rises with each diagnosis that is filed.
  std::atomic<int> diagnoses = 0;
  std::atomic<int> unconfirmed = 0;

  std::string announce(const Catalogue::Filed &filed) const;
  std::optional<std::string> findRepeat(Rig &rig, const FailingCase &failing);
  Result admit(Rig &rig, const FailingCase &found, const std::string &seed);
  void saveUnconfirmed(const FailingCase &failing);
  void carryOut(Rig &rig, Job &job, const std::function<bool()> &shouldStop);
  void file(Rig &rig, const Job &job, const Diagnosis &diagnosis);
};

} // namespace tilefuzz::harness
