// The mutator and the crossover that libFuzzer calls.
//
// An input is the text of a `.tile` file, so a corpus serves any command that
// takes cases. Its opening comment says how it is compiled:
//
//   # arch: sm_80
//   # skip-passes: cse, optimize

#pragma once

#include "generator/Generator.h"
#include "harness/run/Architecture.h"

namespace tilefuzz::harness {

/// In the order in which a failure is looked for on them.
inline constexpr auto fuzzedArchs = std::to_array<Arch>({90, 80, 89});

/// Longer programs only cost more to compile.
inline constexpr size_t longestInput = 24 << 10;

/// The one of `fuzzedArchs` that its comment names, or else the first.
Arch archOf(const program::Program &program);

/// Nothing unless `text` is a well-formed program of the tile language.
std::optional<program::Program> readInput(std::string_view text);

struct Breeder {
  generator::Options generator;
  /// The optional passes to vary. With none, all of them run.
  std::vector<std::string> passes;
  /// The one architecture of all children. With none, it varies.
  Arch arch;

  /// A mutant of `parent`, or `parent` compiled another way, or now and then a
  /// new program, as always if `parent` is none. It is valid and defined.
  std::string mutate(std::string_view parent, uint64_t seed) const;

  /// Empty if the two give no child.
  std::string cross(std::string_view parent, std::string_view donor,
                    uint64_t seed) const;
};

} // namespace tilefuzz::harness
