// A digest as static pages, each of which needs no other file and no network.

#pragma once

#include "reports/Digest.h"

namespace tilefuzz::reports {

/// `index.html`.
std::string overviewPage(const Digest &digest);

/// The page that the overview expects at `findings/` and the entry's `page`.
std::string findingPage(const Entry &entry);

/// Each of these pages has it.
inline constexpr std::string_view generatorTag =
    R"(<meta name="generator" content="tilefuzz">)";

} // namespace tilefuzz::reports
