// The source lines that a user has aimed a campaign at.

#pragma once

#include "harness/campaign/PassFiles.h"

namespace tilefuzz::harness {

struct Focus {
  /// As given to `--focus`.
  std::string name;
  /// Indices into `LineTable::lines`, in order. Never empty.
  std::vector<uint32_t> lines;
};

/// `name` is a file that holds a unified diff; a source file or folder, by the
/// end of its path, with `:LINE` or `:FIRST-LAST` if need be; or else a pass,
/// for which it calls `survey`. Adds a notice for what a diff changes beside
/// the table's lines. Throws InputError.
Focus findFocus(const std::string &name, const LineTable &table,
                llvm::function_ref<const PassFiles &()> survey,
                std::vector<std::string> &notices);

} // namespace tilefuzz::harness
