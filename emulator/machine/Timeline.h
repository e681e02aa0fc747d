// The time of one cluster, and the alternatives that its race detectors note.

#pragma once

#include "emulator/machine/Variation.h"

namespace tilefuzz::emulator {

/// The accesses to on-chip memory of one execution of an instruction.
struct Access {
  /// Of an asynchronous read that has not been waited for.
  static constexpr Time unfinished = ~Time{0};

  const Instruction *instruction = nullptr;
  Agent agent = 0;
  Proxy proxy = Proxy::Generic;
  Time start = 0;
  Time end = 0;
  /// What the access is ordered after.
  const Clock *after = nullptr;
  /// All that threads did up to this time is ordered before it, and what they
  /// did in the generic proxy, up to this.
  Time horizon = 0;
  Time genericHorizon = 0;
};

class Timeline {
public:
  explicit Timeline(const Agents &agents) : agents(agents) {}

  /// Begins the cluster that `index` others precede. Says whether the time has
  /// started over, so that all earlier times must be forgotten.
  [[nodiscard]] bool start(uint64_t index);
  uint64_t cluster() const { return position; }
  Time now() const { return time; }
  Time tick() { return ++time; }
  Time sinceStart(Time moment) const { return moment - first; }
  bool isOfThisCluster(Time moment) const { return moment > first; }

  Access begin(const Instruction &instruction, Agent agent, const Clock &after);
  /// Up to when what `agent` did in `proxy` is ordered before `access`.
  Time beforeRead(const Access &access, Agent agent, Proxy proxy) const {
    return before(access, agent, proxy, Unit::Fenced);
  }
  Time beforeWrite(const Access &access, Agent agent, Proxy proxy) const {
    return before(access, agent, proxy, Unit::Performed);
  }

  void note(Time read, uint64_t address, const Alternative &alternative);
  /// The launch has all the alternatives that it will try.
  void stopNoting() { mostAlternatives = 0; }

  const Agents &agents;
  /// What a launch that was observed could have read instead.
  Alternatives alternatives;

private:
  Time before(const Access &access, Agent agent, Proxy proxy,
              Unit acrossProxies) const {
    bool crosses = proxy == Proxy::Generic && access.proxy == Proxy::Async;
    return access.after
        ->times[crosses ? agents.of(agent, acrossProxies) : agent];
  }

  uint64_t position = 0;
  size_t mostAlternatives = maxAlternatives;
  Time time = 0;
  Time first = 0;
};

} // namespace tilefuzz::emulator
