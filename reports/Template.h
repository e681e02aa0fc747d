// Fills Mustache templates of HTML and XML, in which all data stays text.

#pragma once

#include <llvm/Support/JSON.h>

namespace tilefuzz::reports {

/// Numbers are best given as text, since Mustache prints only six digits.
/// Markup of our own goes in by `{{&name}}`: LLVM 21 has no triple braces.
std::string fillTemplate(llvm::StringRef layout, const llvm::json::Value &data);

/// Text that XML can hold: UTF-8, with no control characters but tabs and
/// newlines. Null when empty, so that a section on it is left out.
llvm::json::Value shown(std::string_view text);
llvm::json::Value shown(const std::vector<std::string> &texts);

} // namespace tilefuzz::reports
