// What became of one program on one target and device.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tilefuzz::program {

enum class Verdict : uint8_t {
  Pass,
  Mismatch,
  Crash,
  Assert,
  Timeout,
  CompileError,
  Fault,
  Race,
  Unsupported,
  Resources,
  Slow,
  Inconclusive,
  Invalid,
};

struct VerdictInfo {
  Verdict verdict;
  std::string_view name;
  /// Whether it shows a bug in the compiler under test.
  bool isFinding;
};

inline constexpr auto verdictTable = std::to_array<VerdictInfo>({
    {Verdict::Pass, "pass", false},
    {Verdict::Mismatch, "mismatch", true},
    {Verdict::Crash, "crash", true},
    {Verdict::Assert, "assert", true},
    {Verdict::Timeout, "timeout", true},
    {Verdict::CompileError, "compile-error", true},
    {Verdict::Fault, "fault", true},
    {Verdict::Race, "race", true},
    {Verdict::Unsupported, "unsupported", false},
    {Verdict::Resources, "resources", false},
    {Verdict::Slow, "slow", false},
    {Verdict::Inconclusive, "inconclusive", false},
    {Verdict::Invalid, "invalid", false},
});

constexpr std::string_view name(Verdict verdict) {
  return verdictTable[static_cast<size_t>(verdict)].name;
}
constexpr bool isFinding(Verdict verdict) {
  return verdictTable[static_cast<size_t>(verdict)].isFinding;
}
constexpr std::optional<Verdict> verdictNamed(std::string_view text) {
  for (const VerdictInfo &row : verdictTable)
    if (row.name == text)
      return row.verdict;
  return std::nullopt;
}

} // namespace tilefuzz::program
