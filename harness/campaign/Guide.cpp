// Chooses a way to make a program by what each has paid, and makes it.

#include "harness/campaign/Guide.h"

#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>

#include <cmath>

namespace tilefuzz::harness {

using generator::Dice;
using program::Program;

/// A fresh program is four times as likely as a mutant to show a new bug. Most
/// bugs need only a few ops, so brief programs get about 40% of the time.
GuidedSource::GuidedSource(GeneratedSource &sequence, Pool &pool, uint64_t seed)
    : sequence(sequence), pool(pool), origins{{Way::Sequence, "sequence", 40},
                                              {Way::Mutant, "mutant", 10},
                                              {Way::Cross, "cross", 5},
                                              {Way::Unread, "corpus", 30}},
      dice(seed) {
  if (sequence.archs() > 1)
    origins.push_back({Way::Moved, "other architecture", 5});
  if (sequence.programs().isUsual())
    for (const std::string &profile : generator::profiles())
      if (profile != sequence.programs().generator.profile)
        origins.push_back({Way::Profile, "profile " + profile,
                           profile == "brief" ? 200 : 3, profile});
}

void GuidedSource::learn(const Draw &draw, double rarity, double seconds) {
  std::set<std::string> names = features(draw.program);
  std::unique_lock lock(mutex);
  hasLearnt = true;
  byOrigin.add({draw.origin}, rarity, seconds);
  byFeature.add(names, rarity, seconds);
}

/// Most bugs need nothing new of the compiler but their values. So the sequence
/// keeps its weight, even when it finds no more lines.
std::pair<const GuidedSource::Origin &, uint64_t> GuidedSource::chooseOrigin() {
  std::unique_lock lock(mutex);
  std::vector<int> weights;
  for (const Origin &origin : origins) {
    double advantage = byOrigin.advantageOf(origin.name);
    if (origin.way == Way::Sequence)
      advantage = std::max(advantage, 1.0);
    weights.push_back(int(100 * origin.weight * advantage));
  }
  size_t index = hasLearnt ? dice.weighted(weights).value_or(0) : 0;
  return {origins[index], dice.next() >> 11};
}

/// Over the root of their number, since most features come with many others.
double GuidedSource::promiseOf(const Program &program) {
  std::set<std::string> names = features(program);
  std::unique_lock lock(mutex);
  double sum = 0;
  for (const std::string &name : names)
    sum += std::log(byFeature.advantageOf(name));
  return sum / std::sqrt(names.size());
}

Draw GuidedSource::generate(const std::string &profile, Dice &own) {
  static constexpr int candidates = 2;
  Draw best{.rig = own.below(sequence.archs())};
  Chooser::Options options = sequence.programs(best.rig);
  options.generator.profile = profile;
  double most = -std::numeric_limits<double>::infinity();
  for (int count = 0; count < candidates; ++count) {
    Chosen chosen = drawCandidate(options, own.next() >> 11);
    if (double promise = promiseOf(chosen.program); promise > most) {
      most = promise;
      best.program = std::move(chosen.program);
      best.program.description = fmt::format(
          "Generated from seed {}, with the profile {}.", chosen.seed, profile);
    }
  }
  return best;
}

std::optional<Draw> GuidedSource::make(const Origin &origin, Dice &own,
                                       std::span<Rig> rigs) {
  if (origin.way == Way::Profile)
    return generate(origin.profile, own);
  std::optional<std::string> text =
      origin.way == Way::Unread ? pool.takeUnread() : pool.pick(own);
  if (!text)
    return std::nullopt;
  Draw draw{.program = program::parse(*text),
            .rig = own.below(sequence.archs()),
            .isSettled = origin.way == Way::Unread};
  for (size_t index = 0; index < sequence.archs(); ++index)
    if (rigs[index].targetChoice().arch == statedArch(draw.program))
      draw.rig = index;
  if (origin.way == Way::Unread)
    return draw;
  if (origin.way == Way::Moved) {
    draw.rig =
        (draw.rig + 1 + own.below(sequence.archs() - 1)) % sequence.archs();
    draw.program.description = "From the corpus of another architecture.";
    return draw;
  }
  if (draw.program.source)
    return std::nullopt;

  generator::Mutator mutator(draw.program, "the corpus");
  const generator::Options &options = sequence.programs().generator;
  std::optional<Program> child;
  if (origin.way == Way::Mutant)
    child = mutator.mutate(own.next() >> 11, options);
  else if (Program donor = program::parse(pool.pick(own).value_or(*text));
           !donor.source)
    child = mutator.cross(donor, own.next() >> 11, options);
  if (!child)
    return std::nullopt;
  draw.program = std::move(*child);
  return draw;
}

Draw GuidedSource::next(int lane, std::span<Rig> rigs, Avoids avoids) {
  double wasted = 0;
  while (true) {
    auto [origin, seed] = chooseOrigin();
    std::optional<Draw> draw;
    if (origin.way == Way::Sequence) {
      draw = sequence.next(lane, rigs, avoids);
    } else {
      CpuTimer timer(wasted);
      Dice own(seed);
      try {
        draw = make(origin, own, rigs);
      } catch (const InputError &) {
        // A case from elsewhere may be undefined, and a profile may need what
        // the user has left out.
        continue;
      }
      if (!draw || !sequence.admits(*draw))
        continue;
      draw->dice = seed;
      if (!draw->isSettled)
        sequence.settle(*draw, seed);
    }
    draw->origin = origin.name;
    draw->seconds += wasted;
    return std::move(*draw);
  }
}

} // namespace tilefuzz::harness
