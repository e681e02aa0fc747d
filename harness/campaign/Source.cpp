// Draws from the chooser, and gives each program its passes.

#include "harness/campaign/Source.h"

#include "harness/store/Journal.h"
#include "program/Analysis.h"
#include "program/Random.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness {

GeneratedSource::GeneratedSource(std::vector<Chooser::Options> given,
                                 int64_t start, int lanes,
                                 std::vector<std::string> passesToVary)
    : byArch(std::move(given)), lanes(lanes),
      passesToVary(std::move(passesToVary)) {
  int64_t count = std::ssize(byArch);
  for (Chooser::Options options : byArch) {
    // Each architecture has a shard of the shard.
    options.shard = options.shard * count + std::ssize(choosers);
    options.shards *= count;
    choosers.emplace_back(std::move(options), start / count,
                          /*ahead=*/(lanes - 1) / count);
  }
}

Draw GeneratedSource::next(int, std::span<Rig>, Avoids) {
  Draw draw;
  {
    CpuTimer timer(draw.seconds);
    int64_t choice = nextChoice++;
    draw.rig = choice % archs();
    Chosen chosen = choosers[draw.rig].choose(choice / std::ssize(choosers));
    draw.program = std::move(chosen.program);
    draw.seed = draw.dice = chosen.seed;
    bool mutates = !programs().parents.empty();
    if (!mutates)
      draw.program.description =
          fmt::format("Generated from seed {}.", chosen.seed);
    // A mutant's parent is chosen by the very number that would choose its
    // passes.
    settle(draw, mutates ? ~chosen.seed : chosen.seed);
  }
  return draw;
}

void GeneratedSource::settle(Draw &draw, uint64_t seed) const {
  draw.program.skippedPasses = program::drawSkippedPasses(seed, passesToVary);
  // What is tested must be exactly what a saved file holds.
  draw.program = program::parse(print(draw.program));
}

bool GeneratedSource::admits(const Draw &draw) const {
  const Chooser::Options &options = programs(draw.rig);
  return llvm::none_of(features(draw.program), [&](const std::string &name) {
    return options.shunned.contains(name) ||
           options.generator.without.contains(name);
  });
}

int64_t GeneratedSource::featurePairs() const {
  return std::ranges::max(
      llvm::map_to_vector(choosers, std::mem_fn(&Chooser::pairsTried)));
}

void varyLaunch(Draw &draw) {
  program::Random random(draw.dice, /*stream=*/1);
  program::Launch &launch = draw.program.launch;
  std::set<std::string> names = features(draw.program);
  // Roles, and the tensor cores of a large dot, go to groups of four warps.
  int least =
      names.contains("for.specialize") || names.contains("dot.large") ? 4 : 1;
  bool doubles =
      launch.warps <= least || (launch.warps < 8 && random.chance(0.5));
  launch.warps = doubles ? launch.warps * 2 : launch.warps / 2;
  launch.stages = 1 + static_cast<int>(launch.stages + random.below(3)) % 4;
  draw.program.description += " Its launch was then changed.";
}

std::vector<Chooser::Options> programsFor(llvm::ArrayRef<Rig> rigs,
                                          size_t archs,
                                          const Chooser::Options &programs) {
  std::vector<std::multiset<std::string>> votes(archs);
  for (auto [index, rig] : llvm::enumerate(rigs))
    votes[index % archs].merge(shunnedBy(rig.target().info()));
  std::vector<Chooser::Options> byArch(archs, programs);
  for (auto [options, against] : llvm::zip_equal(byArch, votes))
    for (const std::string &feature : against)
      if (against.count(feature) == rigs.size() / archs)
        options.shunned.insert(feature);
  return byArch;
}

std::string sequenceOf(const Chooser::Options &programs,
                       llvm::ArrayRef<Arch> archs) {
  std::string sequence = fmt::format(
      "{} {} {} {}", shareOf(programs.seed, programs.shard, programs.shards),
      programs.candidates, programs.generator.profile,
      llvm::join(programs.generator.without, ","));
  for (const generator::Mutator &mutator : programs.parents)
    sequence +=
        fmt::format(" {:x}", llvm::xxh3_64bits(print(mutator.parent())));
  for (Arch arch : archs.drop_front())
    sequence += " " + arch.name();
  return sequence;
}

} // namespace tilefuzz::harness
