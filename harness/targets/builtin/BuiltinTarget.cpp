// Chooses the build of the in-tree compiler, and starts it.

#include "harness/targets/builtin/BuiltinTarget.h"

#include "harness/run/AdapterTarget.h"

#include <fmt/format.h>

namespace tilefuzz::harness::builtin {

static std::unique_ptr<Target> open(const TargetChoice &choice,
                                    const std::string &argument) {
  if (!argument.empty() && argument != "sanitized")
    throw InputError(
        "the target 'builtin' takes nothing after its name but ':sanitized'");
  std::filesystem::path adapter =
      binaryDirectory() /
      (argument.empty() ? "tilefuzz-builtin" : "tilefuzz-builtin-sanitized");
  if (!argument.empty() && !exists(adapter))
    throw EnvironmentError(fmt::format(
        "{} is not built; run 'make fuzzers' in a checkout of tilefuzz, and "
        "use the tilefuzz in its build/bin",
        adapter.string()));
  return std::make_unique<AdapterTarget>(choice,
                                         Command{{adapter}, warmHeap()});
}

TargetKind kind() {
  return {.name = "builtin",
          .usage = "builtin[:sanitized]",
          .open = open,
          .needsToolkit = true};
}

} // namespace tilefuzz::harness::builtin
