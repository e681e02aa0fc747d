// Compares one program's trials on two builds.

#include "harness/campaign/Baseline.h"

#include "harness/triage/Diagnosis.h"
#include "harness/triage/Signature.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

static Trial runSafely(Rig &rig, const program::Program &program) {
  return rig.run(program,
                 {.where = How::Where::DeviceAfterEmulator, .assemble = true});
}

/// Two bugs may spoil the same elements. The log has each buffer's first wrong
/// value.
static bool writeTheSame(const Trial &one, const Trial &other) {
  auto wrongOf = [](const Trial &trial) {
    reports::WrongTile tile = trial.wrongTile.value_or(reports::WrongTile());
    return std::tuple(trial.location.line, trial.log, tile.start, tile.marks);
  };
  return wrongOf(one) == wrongOf(other);
}

bool failsAlike(Rig &baseline, Rig &tested, const FailingCase &failing) {
  Trial now = localize(tested, failing).trial;
  Trial before = runSafely(baseline, failing.program);
  if (!isFinding(before.verdict) || !failsTheSameWay(now, before))
    return false;
  if (!now.ran())
    return true;
  if (now.verdict == Verdict::Mismatch && before.verdict == Verdict::Mismatch)
    return writeTheSame(now, before);
  // A race on a GPU shows in another way each time.
  return now.verdict != before.verdict ||
         normalize(now.message) == normalize(before.message);
}

static bool passesOn(Rig &baseline, const program::Program &program) {
  return runSafely(baseline, program).passed();
}

void noteIfBaselinePasses(Rig &baseline, const FailingCase &unchecked,
                          const std::filesystem::path &out, Tally &tally) {
  const Trial &trial = unchecked.trial;
  if (trial.verdict == program::Verdict::Invalid ||
      !passesOn(baseline, unchecked.program))
    return;
  std::filesystem::path file = std::filesystem::path("regressions") /
                               fmt::format("{}.tile", name(trial.verdict));
  tally.addRegression(trial, [&] {
    storeFile(out / file, print(unchecked.program));
    return file.string();
  });
}

} // namespace tilefuzz::harness
