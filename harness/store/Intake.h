// Turns a campaign's failures on one target into one finding for each cause.
//
// What is cheap happens at once, in `submit`: a repeat is recognised, and
// anything else is confirmed and saved. What is expensive, the diagnosis, waits
// in a backlog until the campaign has time for it, in this run or a later one.
//
// An earlier finding can take a failure only after its own repro has failed on
// this build. Each architecture has an intake of its own, and those of one
// target share their findings. One takes a failure on another architecture than
// its own if it is the very same error, or its repro fails there too.

#pragma once

#include "harness/store/Audits.h"
#include "harness/store/Earlier.h"
#include "harness/store/Upstream.h"

namespace tilefuzz::harness {

/// Threads may share one, each with a rig of its own.
class Intake {
public:
  struct Options {
    /// Its `out` takes the new findings too.
    EarlierFindings::Options earlier;
    /// The folder of catalogued causes, and when to give up comparing with
    /// them.
    std::filesystem::path causes;
    std::function<bool()> isOutOfTime;
    /// Called at a finding's first hit, once it is saved.
    std::function<void(const reports::Finding &)> onFinding;
    /// Called for a failure that does not show again, once it is saved.
    std::function<void(const Trial &)> onUnconfirmed;
    /// The target's intake for another architecture.
    const Intake *sibling = nullptr;
  };

  struct Result {
    /// The finding that it repeats, if that is known yet.
    std::string findingId;
    /// What a fresh worker made of the program, when that was something else
    /// than the failure. It is then no finding.
    std::optional<Trial> overturned;
  };

  Intake(Options options, const Rig &rig);

  /// For the user, one line each, since the last call. No retry may be running.
  std::vector<std::string> takeNotices() { return std::exchange(remarks, {}); }

  /// Runs the repro of one more earlier finding, which keeps its identity if it
  /// still fails. Empty when none is left.
  std::optional<Trial> retryEarlier(Rig &rig);

  /// Submits one more earlier repro that has failed by another bug than its
  /// own. Call it once all are retried. False when none is left.
  bool submitChanged(Rig &rig);

  /// `failing` must have a verdict that is a finding.
  Result submit(Rig &rig, const FailingCase &failing, const std::string &seed);

  /// For a failure that cannot be filed. It fails the run.
  void saveUnconfirmed(const FailingCase &failing);

  bool hasBacklog(Hangs hangs) const {
    return !backlog.empty(hangs) || !audits.empty();
  }
  /// Diagnoses the next failure, if there is one. Once `shouldStop`, it goes
  /// back with the best program so far.
  void diagnoseNext(Rig &rig, Hangs hangs,
                    const std::function<bool()> &shouldStop);

  /// Brings the records up to date. The kernels that still wait become one
  /// finding for each verdict, until a later campaign takes them up.
  void finish(const Rig &rig);

  /// Those with a hit in this campaign, on any architecture, by falling number
  /// of hits.
  std::vector<reports::Finding> findings() const {
    return catalogue.findings();
  }
  /// Those that are known to fail on this architecture.
  std::vector<std::shared_ptr<const Exemplar>> exemplars() const;
  /// The compile hangs that would take an overrun of `program` in their pass.
  std::vector<std::shared_ptr<const Exemplar>>
  hangsThatFit(const program::Program &program) const;
  /// The earlier findings whose repros pass, by their ids, or by their keys if
  /// they have no folder.
  std::vector<std::string> passing() const { return earlier.passing(); }

private:
  using Exemplars = std::vector<std::shared_ptr<const Exemplar>>;

  struct Shared {
    Catalogue catalogue;
    /// Held from the search for a finding until a new one is in the catalogue.
    std::mutex filing;
    std::set<std::string> earlierKeys;

    explicit Shared(const std::filesystem::path &out) : catalogue(out) {}
  };

  Options options;
  std::filesystem::path out = options.earlier.out;
  std::string arch;
  std::vector<std::string> remarks;
  std::shared_ptr<Shared> shared;
  Catalogue &catalogue = shared->catalogue;
  Backlog backlog;
  bool hadBacklog;
  Audits audits;
  UpstreamCauses upstream;
  EarlierFindings earlier;
  mutable std::mutex mutex;
  /// By id: whether the repro fails on this architecture, once it has run here.
  std::map<std::string, bool> failsHere;
  /// Rises with each diagnosis that is filed.
  std::atomic<int> diagnoses = 0;
  std::atomic<int> unconfirmed = 0;

  bool showsHere(Rig &rig, const Exemplar &exemplar);
  bool isOldAndUnreduced(const reports::Finding &finding) const;
  bool mayStandFor(const Exemplar &known,
                   const program::Program &program) const;
  /// Whether a failure of `program` that looks like `known` counts as its hit.
  bool standsFor(Rig &rig, const Exemplar &known,
                 const program::Program &program);
  std::string importKnown(Rig &rig, const Exemplar &known, const Trial &trial);
  void label(Rig &rig, const std::string &id);
  void announce(Rig &rig, reports::Finding filed);
  std::optional<std::string> countRepeat(Rig &rig, const FailingCase &failing,
                                         const std::string &seed);
  Result admit(Rig &rig, const FailingCase &found, const std::string &seed);
  std::string fileError(Rig &rig, FailingCase failing, const Reruns &reruns,
                        const std::string &seed);
  void carryOut(Rig &rig, Job &job, const std::function<bool()> &shouldStop);
  void fileKernel(Rig &rig, const Job &job, const Diagnosis &diagnosis,
                  bool isCounted);
  void audit(Rig &rig, Audit audit, const std::function<bool()> &shouldStop);
};

} // namespace tilefuzz::harness
