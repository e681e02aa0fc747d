// Joins the folders of shards into one campaign.

#pragma once

#include <filesystem>
#include <vector>

namespace tilefuzz::harness {

/// The runs that `out` does not have yet become one night of it, and findings
/// with one cause become one. Merging again changes only what has changed in
/// the sources, which are only read. Gives notices. `knownFile` may be empty.
/// Throws InputError and EnvironmentError.
std::vector<std::string> mergeCampaigns(const std::vector<std::string> &sources,
                                        const std::filesystem::path &out,
                                        const std::filesystem::path &knownFile);

} // namespace tilefuzz::harness
