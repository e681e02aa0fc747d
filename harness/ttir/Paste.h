// Finds the IR in what someone pasted: a whole bug report, a mail or a log.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace tilefuzz::harness::ttir {

/// With plain spaces for those that web pages add, and blanks for Markdown's
/// fences and for the `>` that quote the IR. Lines keep their numbers.
std::string withoutMarkup(llvm::StringRef text);

/// With blanks for all but the module and the definitions of its aliases, which
/// keep their lines and columns. `text` has no markup and no location marks.
/// Throws InputError unless there is exactly one module, and it is whole.
std::string withoutProse(llvm::StringRef text, std::string_view file);

/// Turns a stretch into spaces, but for the ends of its lines.
void blankOut(std::string &text, size_t start, size_t length);

} // namespace tilefuzz::harness::ttir
