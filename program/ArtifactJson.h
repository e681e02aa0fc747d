// Artifacts and bytes as JSON, in the form that docs/protocol.md gives.

#pragma once

#include "program/Artifact.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::program {

/// 90 for `sm_90`, and for `sm_90a`.
std::optional<int> parseArch(std::string_view text);
std::string archName(int arch);

/// Bytes travel as base64.
llvm::json::Value bytesToJSON(const Bytes &bytes);
bool bytesFromJSON(const llvm::json::Value &value, Bytes &bytes,
                   llvm::json::Path path);

llvm::json::Value toJSON(const Argument &argument);
bool fromJSON(const llvm::json::Value &value, Argument &argument,
              llvm::json::Path path);

llvm::json::Value toJSON(const Artifact &artifact);
bool fromJSON(const llvm::json::Value &value, Artifact &artifact,
              llvm::json::Path path);

} // namespace tilefuzz::program
