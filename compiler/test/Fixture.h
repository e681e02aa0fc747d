// Compiles, runs and judges the small programs of these tests.

#pragma once

#include "compiler/Compiler.h"

#include <gmock/gmock.h>

namespace tilefuzz::compiler {

inline constexpr std::array architectures = {80, 89, 90};

Options optionsFor(int arch, std::vector<std::string> faults = {});

/// Parses `statements`, which follow the line with the version.
program::Program parseStatements(const std::string &statements);

/// Statements that define `name`, a block pointer to all of the row-major
/// `buffer`.
std::string wholeBlock(std::string_view name, std::string_view buffer,
                       std::string_view dtype,
                       const std::vector<int64_t> &shape);

/// Whether the program, compiled and emulated, does on each of its inputs just
/// what the language says.
testing::AssertionResult runsCorrectly(const std::string &statements,
                                       const Options &options = optionsFor(90));

} // namespace tilefuzz::compiler
