// What an optional pass is for, as its target declares it. Blame ranks passes
// by it, and deduplication weighs them by it.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilefuzz::program {

/// Disabling a pass that only prepares the ground also hides a bug, so the
/// later its role here, the likelier a pass is to be the guilty one.
enum class PassRole : uint8_t {
  /// Skipping it means entering the compiler below its front end.
  FrontEnd,
  /// It tidies most programs: canonicalisation, CSE, inlining.
  CleanUp,
  /// A whole optimiser at once, such as LLVM's or ptxas's.
  BackEnd,
  /// Without it, all later code sees other layouts.
  Layout,
  /// It does one thing, to few programs.
  Specific,
  /// The same, for the pass that pipelines loops.
  Pipeliner,
};

/// In the protocol and as stored, in the order of the enum.
inline constexpr auto passRoleNames = std::to_array<std::string_view>(
    {"front-end", "clean-up", "back-end", "layout", "specific", "pipeliner"});

constexpr const auto &namesOf(PassRole) { return passRoleNames; }

/// The default for an adapter, or a stored finding, that states no role: what
/// such a name means in MLIR and in the compilers built on it.
constexpr PassRole usualRoleOf(std::string_view pass) {
  auto has = [&](auto... parts) {
    return ((pass.find(parts) != std::string_view::npos) || ...);
  };
  if (pass == "frontend")
    return PassRole::FrontEnd;
  if (has("canonicalize", "cse", "dce", "sccp", "inline"))
    return PassRole::CleanUp;
  if (pass == "optimize" || pass == "optimize_module" || pass == "ptxas")
    return PassRole::BackEnd;
  if (has("coalesce", "layout"))
    return PassRole::Layout;
  return has("pipeline") ? PassRole::Pipeliner : PassRole::Specific;
}

} // namespace tilefuzz::program
