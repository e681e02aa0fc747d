// Learns which facts lead to a finding, from programs that hit it or passed.
//
// Say that a reproducer and two hits share `ctas`, `dot`, `load` and
// `transpose > dot#0`. Of the programs with all four, those two hit it and one
// passed. No more passed without `dot` and `load`, so the rule is the other
// two.

#pragma once

#include "harness/campaign/Precedents.h"

namespace tilefuzz::harness {

/// A program that has all these facts is likely to hit a known finding.
struct Rule {
  FactSet facts;
  /// The programs that it was made from.
  int64_t examples = 0;
  /// The precedents that it holds for.
  Precedents::Count precedents = {};
};

struct Examples {
  /// The precedents with these count as hits.
  std::vector<std::string> ids;
  /// Only if it has been reduced.
  std::optional<FactSet> reproducer;
  /// Facts that triage has shown to matter, so that a rule keeps them.
  FactSet trigger;
  std::vector<FactSet> hits;
  /// Failures that may be this bug's. They widen a rule, and never make one.
  std::vector<FactSet> suspects;
};

/// One bug may have several forms, and each gets a rule. A rule must hold for
/// the reproducer, or else for several hits.
std::vector<Rule> learnRules(const Examples &examples,
                             const Precedents &precedents);

} // namespace tilefuzz::harness
