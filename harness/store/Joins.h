// A user's corrections of what deduplication has done.

#pragma once

#include "harness/store/FindingFolder.h"

namespace tilefuzz::harness {

/// Throws InputError if the folder has been moved out of its campaign. So do
/// the others, which lock that campaign.
std::filesystem::path campaignOf(const FindingFolder &folder);

/// Makes `parts`, and what was joined to them, count as `whole`. Gives their
/// ids.
std::set<std::string> joinFindings(const FindingFolder &whole,
                                   llvm::ArrayRef<FindingFolder> parts);

/// Undoes the joins that the finding has a part in, and gives the ids of those
/// that stand alone again.
std::vector<std::string> separateFindings(const FindingFolder &folder);

/// Diagnoses the case in `file`, which may be a duplicate in `folder`, and
/// files it as a new finding.
reports::Finding splitOff(const FindingFolder &folder,
                          const std::filesystem::path &file, Rig &rig,
                          const FailingCase &failing, int jobs);

} // namespace tilefuzz::harness
