// All that goes into a finding's folder.

#pragma once

#include "harness/triage/Diagnosis.h"
#include "harness/triage/FindingFolder.h"

namespace tilefuzz::harness {

struct Dossier {
  StoredFinding stored;
  program::Program original;
  FailingCase smallest;
  /// The target's exhibits, by file name.
  std::map<std::string, std::string> files;

  /// A failure as it was found, which awaits its diagnosis. Runs nothing.
  static Dossier waiting(const Rig &rig, const FailingCase &failing,
                         std::string signature, std::string seed);
  /// Has the target document the failure, unless the diagnosis was stopped.
  static Dossier of(Rig &rig, const Diagnosis &diagnosis, std::string seed);
  /// With `original` in place of the diagnosis's own.
  static Dossier of(Rig &rig, const program::Program &original,
                    const Diagnosis &diagnosis, std::string seed) {
    Dossier dossier = of(rig, diagnosis, std::move(seed));
    dossier.original = original;
    return dossier;
  }
};

} // namespace tilefuzz::harness
