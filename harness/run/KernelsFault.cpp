// Sets a failure beside the oracle's warnings, and tries it without its hints.

#include "harness/run/KernelsFault.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using namespace program;
using Concern = Diagnostic::Concern;

static void dropHints(Block &block) {
  std::erase_if(block.ops,
                [](const Op &op) { return op.kind == OpKind::Assume; });
  for (Op &op : block.ops) {
    if (op.kind == OpKind::Hint)
      op.attributes = {};
    for (Block &region : op.regions)
      dropHints(region);
  }
}

static bool passesWithoutHints(Rig &rig, Program program, How how) {
  if (!rig.target().originalFor(program))
    dropHints(program.body);
  how.withoutHints = true;
  if (how.where == How::Where::Device)
    how.where = How::Where::DeviceAfterEmulator;
  return rig.run(program, how).passed();
}

/// A GPU shows such a race only as a wrong or an unsteady result.
static bool racesOnGlobalMemory(Rig &rig, const Program &program,
                                const Trial &trial) {
  bool asksEmulator = trial.onGpu && trial.artifact;
  return (asksEmulator ? rig.emulate(program, *trial.artifact).kind
                       : trial.kind) == FailureKind::GlobalRace;
}

void reviewWarnings(Rig &rig, const Program &program, How how, Trial &trial) {
  if (!isFinding(trial.verdict) || !trial.ran() || how.withoutHints ||
      trial.warnings.empty())
    return;
  bool races = racesOnGlobalMemory(rig, program, trial);
  auto warning = llvm::find_if(trial.warnings, [&](const Diagnostic &each) {
    return races ? each.concern == Concern::MissingBarrier
                 : each.concern == Concern::FalseHint ||
                       each.concern == Concern::FalseAssumption;
  });
  if (warning == trial.warnings.end() ||
      (!races && !passesWithoutHints(rig, program, std::move(how))))
    return;
  trial.location = warning->location;
  trial.fail(
      {Verdict::Invalid,
       {},
       races ? fmt::format("{}, and it matters ({})", warning->message,
                           trial.message)
             : fmt::format(
                   "{}, and the {} goes away without the kernel's hints ({})",
                   warning->message, name(trial.verdict), trial.message)});
  trial.wrongTile.reset();
  trial.warnings.erase(warning);
}

} // namespace tilefuzz::harness
