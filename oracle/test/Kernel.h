// Evaluates a few lines of the tile language, for tests.

#pragma once

#include "oracle/Oracle.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

/// A `.tile` file without its first line.
inline program::Program parseLines(std::string_view lines) {
  return program::parse(fmt::format("tile 2\n{}\n", lines));
}

inline program::ValueId valueNamed(const program::Program &program,
                                   std::string_view name) {
  auto found = std::ranges::find(program.values, name, &program::Value::name);
  return found - program.values.begin();
}

/// The value named `r`, in the first instance.
inline Tile resultOf(std::string_view lines, const Contract &contract = {}) {
  program::Program program = parseLines(lines);
  Evaluator evaluator(program, 0, contract);
  for (const program::Op &op : program.body.ops)
    if (Undefinedness undefined = evaluator.evaluate(op))
      throw std::runtime_error(undefined->message);
  return evaluator.tile(valueNamed(program, "r"), 0);
}

/// What the first lane of `r` may be, as in `0 or -inf`.
inline std::string allowed(std::string_view lines,
                           const Contract &contract = {}) {
  return resultOf(lines, contract).describe(0);
}

/// The same for each lane, as in `1; 2; [3, 4]`.
inline std::string allLanes(std::string_view lines,
                            const Contract &contract = {}) {
  Tile tile = resultOf(lines, contract);
  std::string text = tile.describe(0);
  for (int64_t lane = 1; lane < tile.size(); ++lane)
    text += "; " + tile.describe(lane);
  return text;
}

/// The line and the message, or `defined`.
inline std::string whyUndefined(const Prediction &prediction) {
  const Undefinedness &undefined = prediction.undefined();
  return undefined ? fmt::format("{}: {}", undefined->location.line,
                                 undefined->message)
                   : "defined";
}

struct Input {
  std::string name, dtype;
  int rows, columns;
  std::string recipe;
};

/// Lines that load each of `inputs` as a tile, and then `ops`.
inline std::string withInputs(const std::vector<Input> &inputs,
                              std::string_view ops) {
  std::string buffers, loads;
  for (const auto &[name, dtype, rows, columns, recipe] : inputs) {
    buffers += fmt::format("buffer {}_in : {}[{}] = {}\n", name, dtype,
                           rows * columns, recipe);
    loads +=
        fmt::format("{0}_at = block_ptr {0}_in shape({2}, {3}) "
                    "strides({3}, 1) offsets(0, 0) : block<{1}>[{2}, {3}]\n"
                    "{0} = load_block {0}_at\n",
                    name, dtype, rows, columns);
  }
  return buffers + loads + std::string(ops);
}

} // namespace tilefuzz::oracle
