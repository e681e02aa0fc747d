// What a bug needs, learnt by trying one change at a time.

#pragma once

#include "harness/triage/Symptom.h"
#include "harness/triage/Trigger.h"

namespace tilefuzz::harness {

struct Needs {
  /// The changes with which the program passes.
  std::vector<std::string> ids;
  std::vector<std::string> texts;
  /// The texts of those that keep its meaning, and cure the original program
  /// too.
  std::vector<std::string> workarounds;
  Trigger trigger;
  /// Whether a change passed and then failed.
  bool sawFlakiness = false;
};

Needs findNeeds(Rig &rig, const Symptom &symptom,
                const program::Program &minimal,
                const program::Program &original);

/// Whether one of the first few `needs`, by id, that apply to `program` makes
/// it pass. Those that keep every feature do not count, since another launch or
/// other data hides many a bug.
bool sharesNeed(Rig &rig, const How &how, const program::Program &program,
                const std::vector<std::string> &needs);

} // namespace tilefuzz::harness
