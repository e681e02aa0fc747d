// Keeps one small file for each target that the user has named.

#include "harness/cli/NamedTargets.h"

#include "harness/workers/Files.h"
#include "program/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

/// With a relative path made absolute. A bare name is looked up on PATH.
static std::string anchored(llvm::StringRef target) {
  auto [kind, python] = target.split(':');
  return python.contains('/')
             ? kind.str() + ":" + fs::absolute(python.str()).string()
             : target.str();
}

/// Empty if the target is never noted, or the user has no home.
static fs::path noteOf(llvm::StringRef target) {
  fs::path state = llvm::StringRef(std::getenv("XDG_STATE_HOME")).str();
  if (!state.is_absolute())
    state =
        fs::path(llvm::StringRef(std::getenv("HOME")).str()) / ".local/state";
  if (!state.is_absolute() || target.starts_with("exec:"))
    return {};
  return state / "tilefuzz/targets" /
         llvm::toHex(
             llvm::SHA256::hash(llvm::arrayRefFromStringRef(anchored(target))));
}

void noteNamedByUser(const std::string &target) {
  try {
    if (fs::path note = noteOf(target); !note.empty())
      writeFile(note, anchored(target) + "\n");
  } catch (const EnvironmentError &) {
    return;
  }
}

bool wasNamedByUser(const std::string &target) {
  return isPlainFile(noteOf(target));
}

} // namespace tilefuzz::harness
