// Changes a program that has a known trigger, or else draws another.

#include "harness/campaign/SteeredDraws.h"

#include "program/Text.h"

namespace tilefuzz::harness {

/// For one program, since a known bug may be in nearly all.
static constexpr int mostDraws = 8;
static constexpr int mostAdviceRedraws = 3;

program::Program programFor(const Rig &rig, const Draw &draw) {
  if (draw.trial || draw.isSettled)
    return draw.program;
  program::Program program = draw.program;
  rig.target().advise(program, draw.dice + (draw.adviceRedraws << 48));
  return program::parse(print(program));
}

SteeredDraws::SteeredDraws(ProgramSource &source,
                           const std::filesystem::path &out,
                           llvm::ArrayRef<Rig> rigs, bool steers)
    : source(source), steers(steers) {
  for (const Rig &rig : rigs)
    steerings.emplace_back(out, rig);
}

bool SteeredDraws::isAvoided(std::span<const Rig> rigs, const Draw &draw) {
  return steers && !draw.trial && !draw.isSettled &&
         steerings[draw.rig].avoids(programFor(rigs[draw.rig], draw),
                                    draw.dice);
}

bool SteeredDraws::steer(std::span<const Rig> rigs, Draw &draw) {
  CpuTimer timer(draw.seconds);
  if (!isAvoided(rigs, draw))
    return true;
  ++steered;
  Steering &steering = steerings[draw.rig];
  if (steering.avoids(draw.program, draw.dice)) {
    std::optional<program::Program> changed = steering.sidestep(draw.program);
    if (!changed)
      return false;
    draw.program = std::move(*changed);
  }
  // What is left to avoid lies in the advice.
  for (; isAvoided(rigs, draw); ++draw.adviceRedraws)
    if (draw.adviceRedraws == mostAdviceRedraws)
      return false;
  return true;
}

Draw SteeredDraws::next(int lane, std::span<Rig> rigs) {
  auto avoids = [&](const program::Program &program, uint64_t seed) {
    bool avoided = steers && steerings[0].avoids(program, seed);
    steered += avoided;
    return avoided;
  };
  double wasted = 0;
  for (int draws = 1;; ++draws) {
    Draw draw = source.next(lane, rigs, avoids);
    draw.seconds += wasted;
    if (draws == mostDraws || steer(rigs, draw))
      return draw;
    wasted = draw.seconds;
  }
}

} // namespace tilefuzz::harness
