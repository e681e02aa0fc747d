// A finding on disk: `findings/ID/` in a campaign's folder.

#pragma once

#include "harness/triage/Reduction.h"

namespace tilefuzz::harness {

struct StoredFinding {
  reports::Finding finding;
  reports::Setup setup;
};

class FindingFolder {
public:
  explicit FindingFolder(std::filesystem::path root) : root(std::move(root)) {}
  FindingFolder(const std::filesystem::path &campaign, std::string_view id)
      : root(campaign / "findings" / id) {}

  bool exists() const;
  std::filesystem::path repro() const { return root / "minimal.tile"; }

  /// Throws InputError.
  StoredFinding load() const;

  /// Writes the programs and their evidence. Throws EnvironmentError.
  void saveCase(const Rig &rig, const program::Program &original,
                const FailingCase &smallest) const;
  /// Writes the record, without which the folder is no finding yet.
  void saveRecord(const StoredFinding &stored) const;

private:
  std::filesystem::path root;
};

} // namespace tilefuzz::harness
