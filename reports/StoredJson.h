// JSON files that outlive a release: each names its format and its version.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/JSON.h>

#include <filesystem>

namespace tilefuzz::reports {

struct StoredFormat {
  std::string_view name;
  /// The version that is written, and the newest that can be read.
  int version;

  /// `fields` with the format's name and version, as text.
  std::string render(llvm::json::Object fields) const;

  /// Calls `decode` on the file's object. Throws InputError, which names the
  /// file and the field, when it is not of this format or `decode` fails.
  void
  read(const std::filesystem::path &path,
       llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)>
           decode) const;
};

} // namespace tilefuzz::reports
