// The kinds of target that `--target` can name, as each describes itself.

#pragma once

#include "harness/run/Target.h"

namespace tilefuzz::harness {

struct TargetKind {
  std::string_view name;
  /// With what may follow the name.
  std::string_view usage;
  /// Takes what follows the colon. Throws InputError for a bad choice, and
  /// EnvironmentError when the compiler cannot be started.
  std::function<std::unique_ptr<Target>(const TargetChoice &,
                                        const std::string &)>
      open;
  /// What to do when its program cannot be started, or says no `hello`.
  std::string_view remedy;
  bool needsToolkit = false;
  /// A case as the text `form` of this target, with no compiler at hand.
  std::optional<std::string> (*printForm)(std::string_view form,
                                          const program::Program &,
                                          Arch) = nullptr;
};

/// The first is the default.
struct TargetTable {
  std::vector<TargetKind> kinds;

  /// With commas between them.
  std::string usages() const;

  /// These throw InputError for a spec that names none.
  const TargetKind &kindOf(llvm::StringRef spec) const;
  std::unique_ptr<Target> open(TargetChoice choice) const;
};

} // namespace tilefuzz::harness
