// Checks that a simulated run of a program stays inside the oracle's sets.

#pragma once

#include "oracle/Oracle.h"
#include "oracle/simulation/Simulation.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace tilefuzz::oracle {

/// The first lane of `registers` that `tile` does not allow, as text.
inline std::optional<std::string> firstEscape(const Tile &tile,
                                              const Registers &registers) {
  for (int64_t lane = 0; tile.type.isNumber() && lane < tile.size(); ++lane)
    if (Real got = registers[lane].value;
        !tile.isUndefined(lane) &&
        !tile.allows(lane, encodeReal(tile.type.dtype, got)))
      return fmt::format("lane {} is {}, outside {}", lane, double(got),
                         tile.describe(lane));
  return std::nullopt;
}

/// Checks each result of each op, and the memory at the end.
inline testing::AssertionResult staysInside(const program::Program &program,
                                            size_t inputSet,
                                            const Contract &contract,
                                            uint64_t seed) {
  std::deque<Tile> expected;
  Prediction prediction(
      program, inputSet, contract, [&](const Definition &at, Tile &tile) {
        if (llvm::is_contained(at.op.results, at.value))
          expected.push_back({tile.type, tile.floats, tile.integers});
      });
  std::string failure;
  auto check = [&](program::ValueId value, const Registers &registers) {
    if (!failure.empty())
      return;
    if (std::optional<std::string> escape =
            firstEscape(expected.front(), registers))
      failure = fmt::format("{}: {}", valueNames(program)[value], *escape);
    expected.pop_front();
  };
  if (const auto &undefined = prediction.undefined())
    return testing::AssertionFailure() << undefined->message << " in\n"
                                       << print(program);
  Heap heap =
      Simulation{.contract = contract, .seed = seed, .observer = check}.run(
          program, inputSet);
  for (const Mismatch &mismatch : prediction.compare(heap.memory()))
    failure += "\n" + mismatch.message;
  if (failure.empty())
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << fmt::format("{}\non input set {} of\n{}", failure, inputSet + 1,
                        print(program));
}

} // namespace tilefuzz::oracle
