// The findings from before this run, on one target and one architecture: those
// in the campaign's folder, and those in the file of known findings.

#pragma once

#include "harness/store/Backlog.h"
#include "harness/store/Catalogue.h"

namespace tilefuzz::harness {

/// Threads may share one, each with a rig of its own.
class EarlierFindings {
public:
  struct Options {
    /// The campaign's folder.
    std::filesystem::path out;
    /// From the file of known findings. The folder may have them already.
    std::vector<Exemplar> known;
    /// Whether another target of the campaign has the same name, so that a
    /// finding goes with the one that it names exactly.
    bool hasNamesake = false;
    /// All those of the campaign.
    std::vector<Arch> archs;
    bool isFirstArch = true;
  };

  struct Retried {
    Trial trial;
    /// Null unless the trial shows its finding.
    const Exemplar *alive = nullptr;
    bool isInFolder = false;
  };

  /// It and `retryNext` add lines for the user to `notices`.
  EarlierFindings(Options options, const reports::Setup &setup,
                  std::vector<std::string> &notices);

  /// The first key of each that it retries.
  std::set<std::string> keys() const;
  /// The folders that only stand for an earlier run's backlog.
  const std::vector<FindingFolder> &backlogFolders() const { return standIns; }

  /// Runs one more repro. Empty when none is left.
  std::optional<Retried> retryNext(Rig &rig);

  /// One more of their programs that may fail by another bug than its own, with
  /// its trial. Call it once all are retried, and in `catalogue` if alive.
  std::optional<Job> takeChanged(Rig &rig, const Catalogue &catalogue);

  /// Those whose repros pass, by their ids, or by their keys if they have no
  /// folder.
  std::vector<std::string> passing() const;

private:
  Options options;
  std::string arch;
  /// Those of the folder, and from `inFolder` on those of the known file.
  std::vector<Exemplar> earlier;
  size_t inFolder = 0;
  std::vector<FindingFolder> standIns;
  std::atomic<size_t> next = 0;
  mutable std::mutex mutex;
  std::vector<std::string> &notices;
  /// Those that another architecture retries, and that this one has hit too.
  std::vector<Exemplar> echoes;
  std::vector<std::string> passed;
  std::vector<Job> changed;

  bool retries(const StoredFinding &stored, bool isListed) const;
  void retryOriginal(Rig &rig, const reports::Finding &finding);
  void noteRetry(const Rig &rig, size_t index, const Trial &trial);
  std::optional<Job> takeEcho(Rig &rig, const Catalogue &catalogue);
};

} // namespace tilefuzz::harness
