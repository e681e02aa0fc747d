// The `.tile` text format. docs/language.md gives its grammar.

#pragma once

#include "program/Program.h"

#include <filesystem>

namespace tilefuzz::program {

/// The version on the first line of the files that `print` writes.
inline constexpr int formatVersion = 1;

/// Parses and verifies. Throws InputError, as `file:line:column: cause`.
Program parse(std::string_view text, std::string_view fileName = "<input>");

/// Throws InputError.
Program parseFile(const std::filesystem::path &path);

/// Printing what was parsed from printed text gives that text again.
std::string print(const Program &program);

} // namespace tilefuzz::program
