// Hands out times, which go on from one cluster to the next.

#include "emulator/machine/Timeline.h"

#include <algorithm>

namespace tilefuzz::emulator {

bool Timeline::start(uint64_t index) {
  position = index;
  // Long before the clock could wrap.
  bool startsOver = time >= Access::unfinished / 4;
  first = time = startsOver ? 1 : time + 1;
  return startsOver;
}

Access Timeline::begin(const Instruction &instruction, Agent agent,
                       const Clock &after) {
  ++time;
  Proxy proxy = proxyOf(instruction.work);
  auto horizon = [&](Unit unit) {
    return std::ranges::min(
        std::span(&after.times[agents.of(0, unit)], agents.warps));
  };
  Time all = horizon(Unit::Threads);
  return {&instruction, agent,
          proxy,        time,
          time,         &after,
          all,          proxy == Proxy::Async ? horizon(Unit::Fenced) : all};
}

void Timeline::note(Time read, uint64_t address,
                    const Alternative &alternative) {
  if (alternatives.size() < mostAlternatives)
    alternatives.try_emplace({position, sinceStart(read), address},
                             alternative);
}

} // namespace tilefuzz::emulator
