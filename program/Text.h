// The `.tile` text format. docs/language.md gives its grammar.

#pragma once

#include "program/Program.h"

#include <filesystem>
#include <map>

namespace tilefuzz::program {

/// The newest version that a file's first line may state. Version 2 adds
/// `source`, and `print` writes any other case as version 1.
inline constexpr int formatVersion = 2;

/// Parses and verifies. Throws InputError, as `file:line:column: cause`.
Program parse(std::string_view text, std::string_view fileName = "<input>");

/// Also reads the tensor files beside it. Throws InputError.
Program parseFile(const std::filesystem::path &path);

/// Where printed text has the contents of its `file` recipes.
enum class Tensors : uint8_t {
  /// At its end, so that the text is the whole case.
  Embedded,
  /// In the files that `tensorFiles` gives.
  Beside,
};

/// Printing what was parsed from printed text gives that text again.
std::string print(const Program &program, Tensors tensors = Tensors::Embedded);

/// By their paths from the case's folder.
std::map<std::string, Bytes> tensorFiles(const Program &program);

} // namespace tilefuzz::program
