// Draws from the chooser, and gives each program its passes.

#include "harness/campaign/Source.h"

#include "harness/store/Journal.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness {

Draw GeneratedSource::next(int, std::span<Rig>, Avoids avoids) {
  Draw draw;
  {
    CpuTimer timer(draw.seconds);
    Chosen chosen = chooser.choose(nextChoice++);
    while (avoids(chosen.program, chosen.seed))
      chosen = chooser.choose(nextChoice++);
    if (!mutates)
      chosen.program.description =
          fmt::format("Generated from seed {}.", chosen.seed);
    // A mutant's parent is chosen by the very number that would choose its
    // passes.
    chosen.program.skippedPasses = program::drawSkippedPasses(
        mutates ? ~chosen.seed : chosen.seed, passesToVary);
    // What is tested must be exactly what a saved file holds.
    draw.program = program::parse(print(chosen.program));
    draw.seed = chosen.seed;
  }
  return draw;
}

std::string sequenceOf(const Chooser::Options &programs) {
  std::string sequence = fmt::format(
      "{} {} {} {}", shareOf(programs.seed, programs.shard, programs.shards),
      programs.candidates, programs.generator.profile,
      llvm::join(programs.generator.without, ","));
  for (const generator::Mutator &mutator : programs.parents)
    sequence +=
        fmt::format(" {:x}", llvm::xxh3_64bits(print(mutator.parent())));
  return sequence;
}

} // namespace tilefuzz::harness
