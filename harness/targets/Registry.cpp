// One row for each kind of target.

#include "harness/targets/Registry.h"

#include "harness/targets/AdapterTarget.h"
#include "harness/targets/pallas/PallasTarget.h"
#include "harness/targets/triton/TritonTarget.h"
#include "program/Error.h"

#include <fmt/format.h>

namespace tilefuzz::harness {
namespace {

constexpr std::array builtinArchs = {90, 89, 80};

std::unique_ptr<Target> openBuiltin(const TargetChoice &choice,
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
  if (!llvm::is_contained(builtinArchs, choice.arch))
    throw InputError(fmt::format("the builtin compiler is for sm_{}, not sm_{}",
                                 fmt::join(builtinArchs, ", sm_"),
                                 choice.arch));
  return std::make_unique<AdapterTarget>(choice,
                                         Command{{adapter}, warmHeap()});
}

std::unique_ptr<Target> openExec(const TargetChoice &choice,
                                 const std::string &command) {
  if (command.empty())
    throw InputError(
        "the target 'exec' needs a command: --target exec:COMMAND");
  return std::make_unique<AdapterTarget>(
      choice, Command{{"/bin/sh", "-c", command},
                      {{"TILEFUZZ_BIN", binaryDirectory()}}});
}

template <triton::Route Route>
std::unique_ptr<Target> openTriton(const TargetChoice &choice,
                                   const std::string &python) {
  return triton::openTriton(choice, Route, python);
}

struct Kind {
  std::string_view name;
  std::string_view usage;
  /// Takes what follows the colon.
  std::unique_ptr<Target> (*open)(const TargetChoice &, const std::string &);
};

constexpr auto kinds = std::to_array<Kind>({
    {"builtin", "builtin[:sanitized]", openBuiltin},
    {"triton", "triton[:PYTHON]", openTriton<triton::Route::Python>},
    {"triton-ir", "triton-ir[:PYTHON]", openTriton<triton::Route::Ir>},
    {"pallas", "pallas[:PYTHON]", pallas::openPallas},
    {"exec", "exec:COMMAND", openExec},
});

} // namespace

std::unique_ptr<Target> openTarget(const TargetChoice &choice) {
  auto [name, argument] = llvm::StringRef(choice.spec).split(':');
  std::vector<std::string_view> usages;
  for (const Kind &kind : kinds) {
    if (kind.name == std::string_view(name))
      return kind.open(choice, argument.str());
    usages.push_back(kind.usage);
  }
  throw InputError(fmt::format("'{}' is not a target; choose from {}",
                               name.str(), fmt::join(usages, ", ")));
}

int archForGpu(std::string_view spec, int gpuArch) {
  if (!spec.starts_with("builtin"))
    return gpuArch;
  // A newer GPU runs the PTX of an older architecture.
  for (int arch : builtinArchs)
    if (arch <= gpuArch)
      return arch;
  return builtinArchs.front();
}

} // namespace tilefuzz::harness
