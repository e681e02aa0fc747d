// The values of a finding's `blame` that name no stage.

#pragma once

#include <string_view>

namespace tilefuzz::reports {

/// The search ran to its end, and found no guilty stage.
inline constexpr std::string_view unknownBlame = "unknown";
/// The search has not been made, or was stopped.
inline constexpr std::string_view undeterminedBlame = "not determined";

} // namespace tilefuzz::reports
