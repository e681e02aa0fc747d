// A finding on disk: `findings/ID/` in a campaign's folder.

#pragma once

#include "harness/triage/Rig.h"

namespace tilefuzz::harness {

struct StoredFinding {
  reports::Finding finding;
  reports::Setup setup;
};

/// What is written throws EnvironmentError, and what is read InputError.
class FindingFolder {
public:
  explicit FindingFolder(std::filesystem::path root) : root(std::move(root)) {}
  FindingFolder(const std::filesystem::path &campaign, std::string_view id)
      : root(campaign / "findings" / id) {}

  /// Those of a campaign, sorted by id.
  static std::vector<FindingFolder>
  allIn(const std::filesystem::path &campaign);

  /// The id for a new finding. Its plain one may belong to another
  /// architecture.
  static std::string freeId(const std::filesystem::path &campaign,
                            const StoredFinding &stored);

  /// The campaign's folder, unless this one has been moved out of it.
  std::optional<std::filesystem::path> campaign() const;
  void remove() const;
  bool exists() const;
  std::filesystem::path repro() const { return root / "minimal.tile"; }
  std::filesystem::path original() const { return root / "original.tile"; }
  std::filesystem::path report() const { return root / "report.md"; }
  /// Some of the other programs that hit it.
  std::vector<std::filesystem::path> duplicates() const;

  StoredFinding load() const;

  /// Writes the programs, their evidence and the further `files`, in place of
  /// those of an earlier case.
  void saveCase(const Rig &rig, const program::Program &original,
                const FailingCase &smallest,
                const std::map<std::string, std::string> &files) const;
  void copyCase(const FindingFolder &from) const;
  /// Does nothing once there are enough.
  void saveDuplicate(const program::Program &program) const;
  /// Writes the report and the record, without which the folder is no finding.
  void saveRecord(const StoredFinding &stored) const;

private:
  std::filesystem::path root;

  /// What `saveCase` wrote, which leaves out whatever a user added.
  std::vector<std::string> caseFiles() const;
  void replaceCase(const std::map<std::string, std::string> &files) const;
};

/// Whether it only stands for the kernels that await their diagnosis.
bool standsForBacklog(const reports::Finding &finding);

bool isBetterRepro(const reports::Finding &one, const reports::Finding &other);

/// A file name that only this program has.
std::string nameFor(const program::Program &program);

/// Whether a campaign on `now` goes on with what one on `earlier` stored. The
/// release, its place and the device may have changed.
bool continues(const reports::Setup &now, const reports::Setup &earlier);

} // namespace tilefuzz::harness
