// Gathers a finding's record and its target's exhibits.

#include "harness/triage/Dossier.h"

#include "harness/run/WrongTile.h"
#include "harness/triage/Cause.h"
#include "reports/Text.h"

namespace tilefuzz::harness {

using program::Verdict;

static std::map<std::string, std::string> filesOf(const Trial &trial) {
  if (trial.verdict != Verdict::Mismatch || !trial.wrongTile)
    return {};
  return {{std::string(wrongTileName), renderWrongTile(*trial.wrongTile)}};
}

Dossier Dossier::waiting(const Rig &rig, const FailingCase &failing,
                         std::string signature, std::string seed) {
  Diagnosis none{.reduction = {.smallest = failing, .wasStopped = true},
                 .isGpuOnly = failing.trial.onGpu && failing.trial.ran()};
  if (!failing.trial.ran())
    none.blame.guilty = failing.trial.place;
  reports::Finding finding = none.record();
  finding.signature = std::move(signature);
  finding.seed = std::move(seed);
  return {{finding, rig.setupOf(failing.trial)},
          failing.program,
          failing,
          filesOf(failing.trial)};
}

/// For a target with no exhibits of its own.
static std::map<std::string, std::string>
intermediateTexts(Rig &rig, const FailingCase &smallest) {
  if (smallest.trial.verdict == Verdict::Timeout && !smallest.trial.ran())
    return {};
  CompileOptions options = rig.options();
  options.assemble = false;
  options.emit = {"tile", "layout", "llvm"};
  std::map<std::string, std::string> texts =
      rig.target().compile(smallest.program, options).texts;
  std::map<std::string, std::string> files;
  for (const std::string &form : options.emit)
    if (texts.contains(form))
      files[form + (form == "llvm" ? ".ll" : ".mlir")] = texts[form];
  return files;
}

/// The emulator needs no cubin, but a replay does wherever ptxas is older than
/// the target's own.
static void addCubin(Rig &rig, const CompileOptions &options,
                     FailingCase &failing) {
  std::optional<program::Artifact> &artifact = failing.trial.artifact;
  if (!artifact || !artifact->cubin.empty())
    return;
  Compilation whole = rig.target().compile(failing.program, options);
  if (whole.artifact.ptx == artifact->ptx)
    artifact->cubin = std::move(whole.artifact.cubin);
}

Dossier Dossier::of(Rig &rig, const Diagnosis &diagnosis, std::string seed) {
  const FailingCase &smallest = diagnosis.reduction.smallest;
  const Trial &trial = smallest.trial;
  Dossier dossier{{diagnosis.record(), rig.setupOf(trial)},
                  diagnosis.original,
                  smallest,
                  filesOf(trial)};
  reports::Finding &finding = dossier.stored.finding;
  finding.seed = std::move(seed);
  if (finding.ran && finding.minimized)
    finding.depths = failingDepths(rig, Symptom::of(trial), smallest.program);
  return dossier;
}

Dossier Dossier::of(const Rig &rig, const Exemplar &known, const Trial &trial) {
  StoredFinding stored{known.stored.finding, rig.setupOf(trial)};
  // A wrong value belongs to the device that gave it.
  if (trial.verdict == stored.finding.verdict &&
      stored.setup.device != known.stored.setup.device)
    stored.finding.message = trial.message;
  return {std::move(stored), known.repro, {known.repro, trial}, filesOf(trial)};
}

void Dossier::addExhibits(Rig &rig, const Place &guilty) {
  reports::Finding &finding = stored.finding;
  if (finding.waiting)
    return;
  const Trial &trial = smallest.trial;
  CompileOptions options = rig.options();
  options.timeout = rig.timeout();
  options.assemble = true;
  addCubin(rig, options, smallest);
  Exhibits exhibits =
      rig.target().document({.program = smallest.program,
                             .failure = trial.failure(),
                             .guilty = guilty,
                             .options = options,
                             .contract = rig.contract(),
                             .outputs = trial.execution.outputs,
                             .mayLaunch = trial.onGpu && !trial.isHarmful()});
  // The script may travel alone.
  if (finding.ran && stored.setup.isUnverified &&
      exhibits.files.contains(exhibits.script))
    exhibits.files[exhibits.script].insert(0, "# " + caveatOf(stored.setup) +
                                                  '\n');
  files.merge(exhibits.files.empty() ? intermediateTexts(rig, smallest)
                                     : std::move(exhibits.files));
  finding.passCommand = exhibits.passCommand;
  finding.script = exhibits.script;
  finding.confirmed = exhibits.isConfirmed;
  finding.confirmation = exhibits.confirmation;
}

} // namespace tilefuzz::harness
