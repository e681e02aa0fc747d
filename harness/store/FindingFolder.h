// A finding on disk: `findings/ID/` in a campaign's folder.

#pragma once

#include "harness/triage/FixCheck.h"

namespace tilefuzz::harness {

/// What is written throws EnvironmentError, and what is read InputError. No
/// link in the folder is followed.
class FindingFolder {
public:
  explicit FindingFolder(std::filesystem::path root) : root(std::move(root)) {}
  FindingFolder(const std::filesystem::path &campaign, std::string_view id)
      : root(campaign / "findings" / id) {}

  /// Those of a campaign, damaged ones too, sorted by id.
  static std::vector<FindingFolder>
  allIn(const std::filesystem::path &campaign);

  /// The id for a new finding: its own if it has one. That, or its plain one,
  /// may belong to another bug or architecture.
  static std::string freeId(const std::filesystem::path &campaign,
                            const StoredFinding &stored);

  /// The campaign's folder, unless this one has been moved out of it.
  std::optional<std::filesystem::path> campaign() const;
  void remove() const;
  bool exists() const;
  std::filesystem::path repro() const { return root / "minimal.tile"; }
  std::filesystem::path original() const { return root / "original.tile"; }
  std::filesystem::path report() const;
  /// Some of the other programs that hit it.
  std::vector<std::filesystem::path> duplicates() const;

  /// The first program that hit it on another architecture than its own.
  std::filesystem::path hitOn(const std::string &arch) const {
    return root / ("on-" + arch + ".tile");
  }

  /// The traits of the repeats that have been audited.
  std::set<std::string> audited() const;
  void addAudited(std::set<std::string> traits) const;

  StoredFinding load() const;
  Exemplar loadWithRepro() const;
  /// The repro, the original and the duplicates.
  std::vector<SavedCase> cases() const;

  /// Has `fill` write a new finding elsewhere, and then moves it here, so that
  /// a folder in `findings/` is whole or else damaged.
  void create(llvm::function_ref<void(const FindingFolder &)> fill) const;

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

  void replaceCase(const std::map<std::string, std::string> &files) const;
};

/// Whether it only stands for the kernels that await their diagnosis.
bool standsForBacklog(const reports::Finding &finding);

/// A stored case is whole by itself, so this reads no other file. Throws
/// InputError.
program::Program readStoredCase(const std::filesystem::path &file);

/// For `Finding::keys`.
std::string freshKey();
bool shareKey(const reports::Finding &one, const reports::Finding &other);
void addKeys(reports::Finding &finding, const reports::Finding &from);

/// Whether it has the form `assert-3fa2c1d9`.
bool isFindingId(llvm::StringRef text);

/// A file name that only this program has.
std::string nameFor(const program::Program &program);

/// Whether a campaign on `now` goes on with what one on `earlier` stored. The
/// release, its place and the device may have changed.
bool continues(const reports::Setup &now, const reports::Setup &earlier);
bool continuesOnAnyArch(const reports::Setup &now,
                        const reports::Setup &earlier);

} // namespace tilefuzz::harness
