// Whether two minimal failures have one cause. docs/triage.md gives the rules.

#pragma once

#include "harness/triage/Exemplar.h"
#include "harness/triage/Symptom.h"
#include "harness/triage/Traits.h"

namespace tilefuzz::harness {

/// The evidence on a finding's cause, from its record and its repro.
struct Cause {
  explicit Cause(const Exemplar &exemplar);

  const reports::Finding &finding;
  Traits traits;
  /// The guilty one first.
  std::vector<std::string> cures;
  /// For each dtype that it cannot do without, the classes that will do.
  std::vector<Features> dtypes;
  /// Whether it comes of how data is laid out or synchronised, and not of what
  /// is computed: it is no plain wrong value, or another launch cures it.
  bool isStructural = false;
  /// Whether another number of warps cures it.
  bool needsItsWarps = false;

  /// Whether its dtypes are part of it, and not just of a size or a layout.
  bool isArithmetic() const;
  /// Whether a program with these traits has all that it needs.
  bool isPossibleIn(const Traits &program) const;
};

/// For `Finding::depths`: empty if it fails without a pipeline too.
std::vector<int64_t> failingDepths(Rig &rig, const Symptom &symptom,
                                   const program::Program &minimal);

/// Whether the signature names an error by its own words or frames. A hang or a
/// silent end has only its place, and a kernel's failure not even that.
bool hasTellingSignature(const reports::Finding &finding);

/// What kind of illegal access a message tells of. Empty for another verdict.
std::string kindOfFault(program::Verdict verdict, std::string_view message);

/// Whether each repro has all that the other needs.
bool haveEachOthersTraits(const Exemplar &one, const Exemplar &other);

/// Runs nothing. That each still fails is for the caller to know.
bool haveSameCause(const Exemplar &one, const Exemplar &other);

} // namespace tilefuzz::harness
