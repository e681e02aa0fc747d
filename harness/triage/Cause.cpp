// Compares failures by what cures them, and by the traits that they need.

#include "harness/triage/Cause.h"

#include "harness/triage/Blame.h"
#include "harness/triage/Changes.h"
#include "harness/triage/Signature.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {

using program::FailureKind;
using program::Verdict;

static bool overlap(const Features &one, const Features &other) {
  return llvm::any_of(one, [&](auto &each) { return other.contains(each); });
}

/// Whether the repro passes with another value of that field of its launch.
static bool isCuredByOther(int program::Launch::*field,
                           const Exemplar &exemplar) {
  const program::Program &repro = exemplar.repro;
  return llvm::any_of(changesOf(repro), [&](const Change &change) {
    return change.program.launch.*field != repro.launch.*field &&
           llvm::is_contained(exemplar.stored.finding.needIds, change.id);
  });
}

Cause::Cause(const Exemplar &exemplar)
    : finding(exemplar.stored.finding), traits(Traits::of(exemplar.repro)),
      cures(finding.cures) {
  if (cures.empty() && !finding.cure.empty())
    cures = {finding.cure};
  for (llvm::StringRef clause : finding.trigger) {
    Features classes;
    for (llvm::StringRef feature : llvm::split(clause, '|'))
      classes.insert(classOf(feature));
    if (classes.contains(""))
      continue;
    traits.present.insert(classes.begin(), classes.end());
    dtypes.push_back(std::move(classes));
  }
  needsItsWarps = isCuredByOther(&program::Launch::warps, exemplar);
  isStructural = finding.verdict != Verdict::Mismatch ||
                 (finding.depths && !finding.depths->empty()) ||
                 needsItsWarps ||
                 isCuredByOther(&program::Launch::stages, exemplar) ||
                 isCuredByOther(&program::Launch::ctas, exemplar);
}

/// A dot's dtype also decides whether the passes after the one that chooses its
/// unit have anything to do.
bool Cause::isArithmetic() const {
  Features computing = traits.subjects;
  computing.erase("load_desc");
  computing.erase("store_desc");
  return !isStructural && (!computing.empty() ||
                           (traits.frames.contains("dot") && cures.size() < 2));
}

static bool hasDTypesOf(const Cause &cause, const Traits &program) {
  return llvm::all_of(cause.dtypes, [&](const Features &classes) {
    return overlap(classes, program.present);
  });
}

bool Cause::isPossibleIn(const Traits &program) const {
  bool isLayouts = finding.ran && isStructural && !hasVagueCure(finding);
  return std::ranges::includes(program.settings, traits.settings) &&
         std::ranges::includes(program.frames, traits.frames) &&
         (isLayouts ||
          std::ranges::includes(program.present, traits.subjects)) &&
         (isStructural || program.hasAddend || !traits.hasAddend) &&
         (!isArithmetic() || hasDTypesOf(*this, program));
}

std::vector<int64_t> failingDepths(Rig &rig, const Symptom &symptom,
                                   const program::Program &minimal) {
  static constexpr int usualDepths = 4;
  int own = depthOf(minimal);
  if (own == 1 || symptom.trial.harmedGpu())
    return {};
  std::vector<int64_t> depths;
  for (int depth = 1; depth <= std::max(own, usualDepths); ++depth) {
    if (depth > usualDepths && depth != own)
      continue;
    program::Program changed = withDepth(minimal, depth);
    Trial trial = print(changed) == print(minimal)
                      ? symptom.trial
                      : rig.run(changed, symptom.how);
    if (!trial.ran() || !isFinding(trial.verdict))
      continue;
    if (depth == 1 || trial.harmedGpu())
      return {};
    depths.push_back(depth);
  }
  return depths;
}

bool hasTellingSignature(const reports::Finding &finding) {
  Trial anywhere{
      .place = {llvm::StringRef(finding.blame).split('/').first.str()}};
  bool isSilent = finding.kind == FailureKind::Silent;
  return !finding.ran && finding.verdict != Verdict::Timeout &&
         (!isSilent || !finding.frames.empty()) &&
         finding.signature != unsteadySignature(anywhere);
}

std::string kindOfFault(Verdict verdict, std::string_view message) {
  if (verdict != Verdict::Fault)
    return "";
  llvm::StringRef text = message;
  if (text.starts_with("input set "))
    text = text.split(": ").second;
  std::string kind = normalize(text.split(", at `").first);
  std::erase(kind, '-');
  return kind;
}

/// A pipeliner's bug that strikes at one depth alone is another than one that
/// strikes at most. But a later pass meets other buffers at each depth, and
/// whether a prefetch leaves its buffer depends on that buffer.
static bool agreeOnDepths(const Cause &one, const Cause &other) {
  std::vector<int64_t> these =
      one.finding.depths.value_or(std::vector<int64_t>());
  std::vector<int64_t> those =
      other.finding.depths.value_or(std::vector<int64_t>());
  const reports::Finding &a = one.finding;
  const reports::Finding &b = other.finding;
  bool dependsOnSizes =
      (a.verdict == Verdict::Fault && b.verdict == Verdict::Fault) ||
      (a.cure == b.cure && a.roleOf(a.cure) != program::PassRole::Pipeliner);
  if (!dependsOnSizes && (these.size() == 1 || those.size() == 1))
    return these == those;
  return these.empty() == those.empty() || a.cure == b.cure;
}

/// No program computes an address in shared memory, so a wrong one is the
/// compiler's own, wherever it shows.
static bool faultsInSharedMemory(const Cause &cause) {
  return cause.finding.kind == FailureKind::SharedMemoryFault;
}

static bool isCuredLike(const Cause &one, const Cause &other) {
  return llvm::is_contained(one.cures, other.finding.cure);
}

static bool agreeOnDTypes(const Cause &one, const Cause &other) {
  return !one.isArithmetic() || !other.isArithmetic() ||
         (hasDTypesOf(one, other.traits) && hasDTypesOf(other, one.traits));
}

/// Within one pass, the ops that combine along an axis share their code.
static Features coarse(Features families) {
  if (families.erase("argmax") + families.erase("scan") > 0)
    families.emplace("reduce");
  return families;
}

/// For two that one pass cures. A repro may keep an op just to make its data.
static bool shareSubject(const Traits &one, const Traits &other) {
  return (one.subjects.empty() && other.subjects.empty()) ||
         overlap(coarse(one.subjects), coarse(other.present)) ||
         overlap(coarse(other.subjects), coarse(one.present));
}

/// For two whose cures say little, so that their programs must say it all.
static bool needTheSame(const Exemplar &one, const Exemplar &other,
                        const Traits &these, const Traits &those) {
  const std::vector<std::string> &trigger = one.stored.finding.trigger;
  if (!these.settings.empty() && !trigger.empty() &&
      trigger == other.stored.finding.trigger)
    return true;
  if (these.subjects.empty() && those.subjects.empty() &&
      these.settings.empty())
    return pulls(features(one.repro), other.stored.finding.trigger) &&
           pulls(features(other.repro), one.stored.finding.trigger);
  return these.frames == those.frames &&
         std::ranges::includes(these.present, those.subjects) &&
         std::ranges::includes(those.present, these.subjects);
}

/// A missing barrier belongs to a construct, whatever runs in it.
static bool haveSameControl(const Traits &one, const Traits &other) {
  auto controlOf = [](const Traits &traits) {
    return traits.frames.contains("if") ? 2
                                        : int(traits.frames.contains("loop"));
  };
  return controlOf(one) == controlOf(other);
}

/// One that no pipeline is needed for.
static bool lacksBarrier(const Cause &cause) {
  const reports::Finding &finding = cause.finding;
  return finding.verdict == Verdict::Race && !finding.gpuOnly &&
         finding.depths && finding.depths->empty();
}

/// A store's guard decides where it writes, and not what. A repro may keep one
/// just to stay within its buffer.
static bool keepsGuardByChance(const Cause &cause) {
  return cause.traits.settings.contains(guardedStore) &&
         cause.finding.verdict != Verdict::Fault &&
         cause.finding.kind != FailureKind::StrayWrite &&
         cause.finding.kind != FailureKind::MissingWrite;
}

static bool agreeOnSettings(const Cause &one, const Cause &other) {
  Features incidental;
  if (keepsGuardByChance(one) || keepsGuardByChance(other))
    incidental.emplace(guardedStore);
  // A descriptor checks its bounds, whether the bug needs that or not.
  if (one.traits.subjects.contains("load_desc") ||
      other.traits.subjects.contains("load_desc"))
    incidental.emplace(guardedLoad);
  // These select a path in the lowering. To an optional pass they are just ops.
  if (const std::string &cure = one.finding.cure;
      !cure.empty() && cure == other.finding.cure)
    incidental.insert({"scan.reverse", "dot.batch", "pad.nan"});
  Features differing;
  std::ranges::set_symmetric_difference(
      one.traits.settings, other.traits.settings,
      std::inserter(differing, differing.end()));
  return std::ranges::includes(incidental, differing);
}

/// Few bugs need the same two particular passes.
static bool needTheSamePasses(const Cause &one, const Cause &other) {
  return one.finding.verdict == other.finding.verdict &&
         one.cures == other.cures &&
         llvm::count_if(one.cures, [&](const std::string &cure) {
           return !isVague(one.finding.roleOf(cure));
         }) > 1;
}

/// A bug that depends on the warps depends on a layout, and any further op,
/// option or pass may be what shapes that.
static bool needsLayoutOf(const Cause &plainer, const Cause &other) {
  const reports::Finding &a = plainer.finding;
  const reports::Finding &b = other.finding;
  const Traits &traits = plainer.traits;
  if (!plainer.needsItsWarps || !other.needsItsWarps ||
      a.verdict != Verdict::Mismatch || b.verdict != Verdict::Mismatch ||
      !std::ranges::includes(other.traits.settings, traits.settings))
    return false;
  if (!a.cure.empty())
    return a.cure == b.cure && !hasVagueCure(a);
  return !traits.subjects.empty() && plainer.isPossibleIn(other.traits);
}

static bool blamesFrontEnd(const reports::Finding &finding) {
  return !finding.cure.empty() &&
         finding.roleOf(finding.cure) == program::PassRole::FrontEnd;
}

/// Every op goes through these two, so that their bugs need share nothing.
static bool blamesWholeTool(const reports::Finding &finding) {
  return finding.cure == ptxasCure || blamesFrontEnd(finding);
}

static bool kernelsFailAlike(const Exemplar &first, const Exemplar &second) {
  Cause one(first);
  Cause other(second);
  const reports::Finding &a = one.finding;
  const reports::Finding &b = other.finding;
  if (lacksBarrier(one) && lacksBarrier(other))
    return haveSameControl(one.traits, other.traits);
  if (a.gpuOnly != b.gpuOnly || !agreeOnDepths(one, other))
    return false;
  if (needsLayoutOf(one, other) || needsLayoutOf(other, one))
    return true;
  if (!agreeOnSettings(one, other))
    return false;
  if (a.verdict == Verdict::Fault && b.verdict == Verdict::Fault &&
      kindOfFault(a.verdict, a.message) != kindOfFault(b.verdict, b.message))
    return false;
  if (faultsInSharedMemory(one) || faultsInSharedMemory(other))
    return a.verdict == b.verdict;
  bool hasRace =
      !a.gpuOnly && (a.verdict == Verdict::Race || b.verdict == Verdict::Race);
  if (hasRace && !haveSameControl(one.traits, other.traits))
    return false;

  if (needTheSamePasses(one, other))
    return true;

  bool areMutual = isCuredLike(one, other) && isCuredLike(other, one);
  bool shareParticularCure = (isCuredLike(one, other) && !hasVagueCure(b)) ||
                             (isCuredLike(other, one) && !hasVagueCure(a));
  bool areStructural = one.isStructural && other.isStructural;
  if (areStructural && shareParticularCure)
    return areMutual ||
           (a.verdict == Verdict::Race) == (b.verdict == Verdict::Race);
  if (!agreeOnDTypes(one, other) ||
      (!one.isStructural && !other.isStructural &&
       one.traits.hasAddend != other.traits.hasAddend))
    return false;
  if (areMutual && !blamesWholeTool(a) && !blamesWholeTool(b) &&
      (shareParticularCure || !areStructural))
    return shareSubject(one.traits, other.traits);
  bool areCuresAlike = a.cure == b.cure || areMutual ||
                       (areStructural && hasVagueCure(a) && hasVagueCure(b) &&
                        blamesFrontEnd(a) == blamesFrontEnd(b));
  return areCuresAlike && needTheSame(first, second, one.traits, other.traits);
}

bool haveEachOthersTraits(const Exemplar &one, const Exemplar &other) {
  return Cause(one).isPossibleIn(Traits::of(other.repro)) &&
         Cause(other).isPossibleIn(Traits::of(one.repro));
}

bool haveSameCause(const Exemplar &one, const Exemplar &other) {
  const reports::Finding &a = one.stored.finding;
  const reports::Finding &b = other.stored.finding;
  if (a.ran != b.ran)
    return false;
  // A program that awaits its reduction has traits that its bug does not need.
  auto couldShowIn = [](const Exemplar &bug, const Exemplar &found) {
    return bug.stored.finding.waiting ||
           Cause(bug).isPossibleIn(Traits::of(found.repro));
  };
  if (!a.ran)
    return a.signature == b.signature &&
           (hasTellingSignature(a) ||
            (couldShowIn(one, other) && couldShowIn(other, one)));
  if (!a.minimized || !b.minimized)
    return !a.waiting && a.signature == b.signature &&
           print(one.repro) == print(other.repro);
  return kernelsFailAlike(one, other);
}

} // namespace tilefuzz::harness
