// All that goes into a finding's folder.

#pragma once

#include "harness/triage/Diagnosis.h"
#include "harness/triage/Exemplar.h"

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
  /// With all that tells its cause from others, which may take a few runs.
  static Dossier of(Rig &rig, const Diagnosis &diagnosis, std::string seed);
  /// A finding from elsewhere, whose repro has just given `trial`.
  static Dossier of(const Rig &rig, const Exemplar &known, const Trial &trial);

  /// Has the target document the failure, unless its diagnosis was stopped.
  void addExhibits(Rig &rig, const Place &guilty);
  Exemplar exemplar() const { return {stored, smallest.program}; }
};

} // namespace tilefuzz::harness
