// Which stage first goes wrong, with the evidence.

#pragma once

#include "harness/triage/Symptom.h"

namespace tilefuzz::harness {

struct Blame {
  /// Empty when not known.
  Place guilty;
  /// Sentences.
  std::vector<std::string> evidence;
  /// Each `How::cure` with which the program passes. The first is the guilty
  /// one.
  std::vector<std::string> cures;
  std::map<std::string, program::PassRole> roles;
  /// Whether the search for it ran to its end.
  bool isDetermined = true;

  /// Of a failure whose search has not been made.
  static Blame undetermined();

  void addCure(std::string_view cure, program::PassRole role) {
    roles[cures.emplace_back(cure)] = role;
  }
  std::string cure() const { return cures.empty() ? "" : cures.front(); }
  /// `stage/pass`, a stage, or one of reports/BlameWords.h.
  std::string str() const;
};

/// For a failure to compile, this runs nothing. A kernel that harmed the GPU is
/// run there once more, assembled without optimisation.
Blame blame(Rig &rig, const Symptom &symptom, const FailingCase &failing);

/// Whether disabling such a pass says little of the cause, since it changes
/// most programs.
bool isVague(program::PassRole role);
/// The same of a finding's cure, or it has none.
bool hasVagueCure(const reports::Finding &finding);

} // namespace tilefuzz::harness
