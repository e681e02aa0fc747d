// Joins the compiler to the emulator and the oracle.

#include "compiler/test/Fixture.h"

#include "compiler/layout/Layout.h"
#include "emulator/Emulator.h"
#include "oracle/Oracle.h"
#include "program/Text.h"

#include <fmt/ranges.h>

namespace tilefuzz::compiler {

Options optionsFor(int arch, std::vector<std::string> faults) {
  return {arch, TILEFUZZ_LIBDEVICE, std::move(faults)};
}

program::Program parseStatements(const std::string &statements) {
  return program::parse("tile 1\n" + statements);
}

std::string wholeBlock(std::string_view name, std::string_view buffer,
                       std::string_view dtype, const Shape &shape) {
  return fmt::format("{0} = block_ptr {1} shape({2}) strides({3}) offsets({4}) "
                     ": block<{5}>[{2}]\n",
                     name, buffer, fmt::join(shape, ", "),
                     fmt::join(rowMajorStrides(shape), ", "),
                     fmt::join(std::vector(shape.size(), 0), ", "), dtype);
}

Source::Source(int warps)
    : header(fmt::format("launch grid(1) warps({})\n", warps)) {}

Source &Source::load(std::string_view value, std::string_view dtype,
                     const Shape &shape, std::string recipe) {
  if (recipe.empty())
    recipe = fmt::format("whole(seed {}, -2, 2)", ++seed);
  declare(value, dtype, shape, " = " + recipe);
  return op(fmt::format("{0} = load_block {0}_at", value));
}

Source &Source::op(std::string_view statement) {
  body += fmt::format("{}\n", statement);
  return *this;
}

std::string Source::store(std::string_view value, std::string_view dtype,
                          const Shape &shape) {
  declare(value, dtype, shape, "");
  op(fmt::format("store_block {0}_at, {0}", value));
  return header + body;
}

void Source::declare(std::string_view value, std::string_view dtype,
                     const Shape &shape, std::string_view contents) {
  std::string buffer = fmt::format("{}_buffer", value);
  header += fmt::format("buffer {} : {}[{}]{}\n", buffer, dtype,
                        fmt::join(shape, " * "), contents);
  body += wholeBlock(fmt::format("{}_at", value), buffer, dtype, shape);
}

testing::AssertionResult runsCorrectly(const std::string &statements,
                                       const Options &options) {
  program::Program program = parseStatements(statements);
  return runsCorrectly(program, Compiler(options).compile(program));
}

testing::AssertionResult runsCorrectly(const program::Program &program,
                                       const Result &result,
                                       const oracle::Contract &contract) {
  auto failure = [&](const std::string &cause) {
    return testing::AssertionFailure()
           << "on sm_" << result.artifact.arch << ": " << cause;
  };
  if (result.status != Result::Status::Compiled)
    return failure(result.message);
  emulator::Kernel kernel(result.artifact);
  for (size_t inputs = 0; inputs < program.inputSets(); ++inputs) {
    oracle::Prediction prediction(program, inputs, contract);
    if (prediction.undefined())
      return failure("undefined: " + prediction.undefined()->message);
    program::Memory memory = materialize(program, inputs);
    emulator::Outcome outcome = kernel.run(memory);
    if (outcome.status != emulator::Outcome::Status::Finished)
      return failure(outcome.message);
    if (auto mismatches = prediction.compare(memory); !mismatches.empty())
      return failure(mismatches.front().message);
  }
  return testing::AssertionSuccess();
}

} // namespace tilefuzz::compiler
