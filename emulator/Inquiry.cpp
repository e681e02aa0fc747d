// Observes a launch, and replays it with other values for its doubtful reads.

#include "emulator/Inquiry.h"

#include "emulator/Stop.h"
#include "emulator/machine/Grid.h"

#include <llvm/ADT/SetVector.h>

namespace tilefuzz::emulator {
namespace {

using Status = Outcome::Status;

/// Harmless reads may come first, so this many are tried one by one.
constexpr size_t maxSuspects = 32;

struct Pass {
  Outcome outcome;
  Observations seen;
};

class Inquiry {
public:
  explicit Inquiry(const Request &request)
      : request(request), memory(request.code, request.call.buffers),
        isSerial(request.code.synchronises) {}

  Outcome run() {
    observe();
    if (const auto &breaches = observed.seen.breaches; !breaches.empty())
      certainRace = breaches.begin()->second;
    Outcome outcome = observed.outcome;
    if (std::optional<Stop> found = findWhatMatters()) {
      outcome = found->outcome(request.code);
      outcome.steps = observed.outcome.steps;
    }
    for (const auto &[block, text] : observed.seen.printed)
      outcome.printed += text;
    for (const Buffer &buffer : request.call.buffers) {
      const GlobalMemory::Area &area = memory.areaAt(buffer.address);
      outcome.touched.emplace_back(area.firstTouched, area.endTouched);
    }
    if (outcome.status == Status::Fault)
      memory.rollBack();
    return outcome;
  }

private:
  Pass execute(const Variation &variation, GlobalRaces *races = nullptr) {
    Launch launch(request, memory, variation, races);
    Outcome outcome;
    if (std::optional<Stop> stop = runGrid(launch, isSerial)) {
      if (stop->status == Status::Interrupted)
        throw Stop(*stop);
      outcome = stop->outcome(request.code);
    }
    outcome.steps = launch.steps;
    return {outcome, std::move(launch.seen)};
  }

  void observe() {
    observed = execute({});
    // A block may have waited for one that another thread had yet to run.
    bool isStuck = observed.outcome.status == Status::Deadlock && !isSerial;
    memory.stopWatching();
    if (!memory.isContested() && !isStuck)
      return;
    isSerial = true;
    memory.rollBack();
    GlobalRaces races;
    observed = execute({}, &races);
    observed.seen.alternatives.merge(races.alternatives);
    if (observed.outcome.status == Status::Finished)
      certainRace = races.lastingContest(request);
  }

  std::optional<Stop> findWhatMatters() {
    const Observations &seen = observed.seen;
    Status status = observed.outcome.status;
    if (status == Status::StepLimit || status == Status::Unknown ||
        (seen.alternatives.empty() && seen.unwritten.empty()))
      return certainRace;
    outputs = memory.changes();
    std::optional<Stop> found =
        status == Status::Deadlock ? std::nullopt : findRace();
    if (!found)
      found = certainRace ? certainRace : findUnwritten();
    memory.rollBack();
    memory.apply(outputs);
    return found;
  }

  /// What the replay changed first, if the launch then ends in another way.
  std::optional<Stop> replay(Variation variation) {
    // A changed value may keep a loop from ever ending.
    variation.stepLimit = 16 * observed.outcome.steps + (1 << 24);
    memory.rollBack();
    Pass pass = execute(variation);
    const Outcome &before = observed.outcome;
    // What a launch wrote before a fault does not matter.
    bool isSame = pass.outcome.status == before.status &&
                  (before.status == Status::Finished
                       ? memory.matches(outputs, variation.filling)
                       : pass.outcome.message == before.message);
    if (isSame || pass.seen.substitutions.empty())
      return std::nullopt;
    return pass.seen.substitutions.begin()->second;
  }

  std::optional<Stop> findRace() {
    const Alternatives &all = observed.seen.alternatives;
    std::optional<Stop> race =
        all.empty() ? std::nullopt : replay({.alternatives = &all});
    if (!race)
      return std::nullopt;
    llvm::SetVector<const Instruction *> suspects;
    for (const auto &[read, alternative] : all)
      if (suspects.size() < maxSuspects)
        suspects.insert(alternative.store);
    if (suspects.size() == 1)
      return race;
    for (const Instruction *suspect : suspects) {
      Alternatives own = all;
      std::erase_if(own,
                    [&](auto &item) { return item.second.store != suspect; });
      if (std::optional<Stop> blamed = replay({.alternatives = &own}))
        return blamed;
    }
    return race;
  }

  std::optional<Stop> findUnwritten() {
    const auto &readers = observed.seen.unwritten;
    if (readers.empty())
      return std::nullopt;
    for (Filling filling : {Filling::Large, Filling::Zeros}) {
      std::optional<Stop> found = replay({.filling = filling});
      if (!found)
        continue;
      size_t tried = 0;
      for (const Instruction *reader : readers)
        if (readers.size() > 1 && ++tried <= maxSuspects)
          if (auto blamed = replay({.filling = filling, .reader = reader}))
            return blamed;
      return found;
    }
    return std::nullopt;
  }

  const Request &request;
  GlobalMemory memory;
  /// Blocks that touch what others write run in one order, so that they can be
  /// replayed.
  bool isSerial;
  Pass observed;
  /// Reported unless a replay shows another, which may be its cause.
  std::optional<Stop> certainRace;
  GlobalMemory::Changes outputs;
};

} // namespace

Outcome inquire(const Request &request) { return Inquiry(request).run(); }

} // namespace tilefuzz::emulator
