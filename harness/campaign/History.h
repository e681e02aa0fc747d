// All that a campaign's folder holds, across its nights.

#pragma once

#include "harness/triage/FindingFolder.h"

namespace tilefuzz::harness {

struct History {
  /// The oldest first. Each holds the findings that it saw, with that night's
  /// hits and states.
  std::vector<reports::Campaign> nights;
  /// With today's states, and the hits of all nights. One that was joined to
  /// another counts in that one's hits, and is not listed.
  std::vector<StoredFinding> findings;
  /// What could not be read, one line each.
  std::vector<std::string> notices;
};

/// Writes nothing, and may run beside a campaign. Throws InputError.
History readHistory(const std::filesystem::path &campaign);

/// Whether it is new or back, which fails a job.
bool isNews(const reports::Finding &finding);

} // namespace tilefuzz::harness
