// The one place where bytes become text.

#pragma once

#include <filesystem>
#include <string>

namespace tilefuzz {

/// The file as UTF-8, with no byte order mark and with `\n` for each line's
/// end. A file that opens with the mark of UTF-16 is decoded as that. Throws
/// InputError if it cannot be read, is not text, or has over 1 GiB.
std::string readText(const std::filesystem::path &path);

/// With U+FFFD for what is not UTF-8, as a log or a path may hold.
std::string validText(std::string_view bytes);

} // namespace tilefuzz
