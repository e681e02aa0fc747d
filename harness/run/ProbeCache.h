// What a target's capability probes showed, kept in the user's cache folder.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <filesystem>
#include <map>
#include <string>

namespace tilefuzz::harness {

struct ProbeResult {
  enum class Kind : uint8_t {
    Works,
    /// The compiler says, or its output shows, that it lacks the capability.
    Lacks,
    /// It was refused for a reason that may pass, such as a lack of memory.
    NotNow,
    /// It is a finding.
    Fails,
  };
  Kind kind = Kind::Works;
  /// For `Lacks` and `NotNow`.
  std::string reason;
};

/// Only `Works` and `Lacks` are recalled, so any other probe runs each time. A
/// file that is damaged or cannot be written costs nothing but time.
class ProbeCache {
public:
  /// It keeps nothing.
  ProbeCache() = default;
  /// There is a file for each `subject`, which is valid for one `state` and one
  /// build of tilefuzz.
  ProbeCache(std::string_view subject, std::string_view state);

  /// What is kept for `name`, or else the result of `probe`. Ask in the same
  /// order each time: a probe may depend on those before it, so nothing is
  /// recalled after one that fares otherwise than it did.
  ProbeResult recall(const std::string &name,
                     llvm::function_ref<ProbeResult()> probe);
  /// Call it after the last probe.
  void save() const;

private:
  std::filesystem::path file;
  std::string state;
  std::map<std::string, ProbeResult> earlier, results;
  bool hasChanged = false;
};

/// Changes whenever the program, which is searched for on PATH, is replaced or
/// written to. Empty if it is not there.
std::string stampOfProgram(const std::string &name);

} // namespace tilefuzz::harness
