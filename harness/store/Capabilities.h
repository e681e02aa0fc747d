// Notices when a target stops supporting something. Its programs would
// otherwise just be skipped, and the regression would turn a night green.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// The features that the rig's target lacks but had in an earlier campaign in
/// `out`, each with its reason. The record in `out` only ever gains
/// capabilities, so a loss is reported until it is mended or the file deleted.
std::map<std::string, std::string>
findLostCapabilities(const std::filesystem::path &out,
                     const reports::Setup &setup, const TargetInfo &info);

} // namespace tilefuzz::harness
