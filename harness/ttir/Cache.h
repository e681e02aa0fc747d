// The kernels in a folder of Triton's cache, and the options beside each.

#pragma once

#include "harness/ttir/Dump.h"

#include <filesystem>

namespace tilefuzz::harness::ttir {

/// For each compiled kernel under `folder`, the earliest of its files of IR
/// that tilefuzz reads, sorted. Throws InputError.
std::vector<std::filesystem::path>
findCached(const std::filesystem::path &folder);

/// How a file of IR was compiled, if it lies in Triton's cache.
std::optional<LaunchComment> readCachedLaunch(const std::filesystem::path &ir);

} // namespace tilefuzz::harness::ttir
