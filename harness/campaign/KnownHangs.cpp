// Tries a short deadline first, and the whole one if no known hang explains it.

#include "harness/campaign/KnownHangs.h"

#include "harness/triage/Signature.h"
#include "program/Random.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

/// So that no kind of program that is merely slow in that pass goes untested.
static constexpr int waitsForOneIn = 20;

/// In CPU seconds. Hardly one generated program in a hundred needs the least.
static double shortDeadlineOf(const Rig &rig) {
  return std::max(rig.timeout() / 20, 2.0);
}

HurriedTrial
runPastKnownHangs(Rig &rig, const program::Program &program, const How &how,
                  llvm::ArrayRef<std::shared_ptr<const Exemplar>> hangs,
                  uint64_t dice) {
  How hurried = how;
  hurried.timeout = shortDeadlineOf(rig);
  // The overrun of a large program starts a search for a small one, and that of
  // a stand-in would leave the target's own code unscreened.
  if (hangs.empty() || hurried.timeout >= rig.timeout() || isLarge(program) ||
      rig.runsItself() ||
      program::Random(dice, /*stream=*/4).below(waitsForOneIn) == 0)
    return {rig.run(program, how)};

  Trial first = rig.run(program, hurried);
  if (first.verdict != Verdict::Timeout || first.ran())
    return {std::move(first)};
  const auto *hang = llvm::find_if(hangs, [&](const auto &each) {
    return each->stored.finding.signature == signatureOf(first, program);
  });
  if (hang == hangs.end()) {
    Trial whole = rig.run(program, how);
    whole.cpu.compile += first.cpu.compile;
    return {std::move(whole)};
  }
  first.fail({Verdict::Slow, first.place,
              fmt::format("given up early in {}, where a known finding hangs",
                          first.place.str())});
  return {std::move(first), (*hang)->stored.finding.id};
}

} // namespace tilefuzz::harness
