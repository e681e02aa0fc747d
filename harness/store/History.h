// All that a campaign's folder holds, across its nights.

#pragma once

#include "harness/store/FindingFolder.h"

namespace tilefuzz::harness {

struct History {
  /// The oldest first. Each holds the findings that it saw, with that night's
  /// hits and states.
  std::vector<reports::Campaign> nights;
  /// With today's states, and the hits of all nights. One that was joined to
  /// another counts in that one's hits, and is not listed.
  std::vector<StoredFinding> findings;
  /// What cannot be read, one sentence each.
  std::vector<std::string> damage;
  /// Remarks, one line each.
  std::vector<std::string> notices;

  /// Of the last night, without its findings.
  reports::Outcome lastNight() const;
  /// With every finding that is new or back.
  reports::Outcome outcome() const;
  /// With those that the last night saw, or that are of the target of
  /// `own`.
  reports::Outcome outcomeFor(const reports::Campaign &own) const;
};

/// Writes nothing, and may run beside a campaign. Throws InputError.
History readHistory(const std::filesystem::path &campaign);

} // namespace tilefuzz::harness
