// Compiles, runs and judges the small programs of these tests.

#pragma once

#include "compiler/Compiler.h"
#include "oracle/Contract.h"

#include <gmock/gmock.h>

namespace tilefuzz::compiler {

using Shape = std::vector<int64_t>;

Options optionsFor(int arch, std::vector<std::string> faults = {});

/// Parses `statements`, which follow the line with the version.
program::Program parseStatements(const std::string &statements);

/// Statements that define `name`, a block pointer to all of the row-major
/// `buffer`.
std::string wholeBlock(std::string_view name, std::string_view buffer,
                       std::string_view dtype, const Shape &shape);

/// Collects the buffers of a program apart from its ops.
class Source {
public:
  explicit Source(int warps);

  /// Without a recipe, the tile holds small whole numbers.
  Source &load(std::string_view value, std::string_view dtype,
               const Shape &shape, std::string recipe = "");
  Source &op(std::string_view statement);
  /// Gives the statements of the finished program.
  std::string store(std::string_view value, std::string_view dtype,
                    const Shape &shape);

private:
  std::string header, body;
  int seed = 0;

  void declare(std::string_view value, std::string_view dtype,
               const Shape &shape, std::string_view contents);
};

/// Whether the program, compiled and emulated, does on each of its inputs just
/// what the language says.
testing::AssertionResult runsCorrectly(const std::string &statements,
                                       const Options &options = optionsFor(90));
testing::AssertionResult runsCorrectly(const program::Program &program,
                                       const Result &result,
                                       const oracle::Contract &contract = {});

} // namespace tilefuzz::compiler
