// Runs the catalogued cases that a finding could repeat, and compares them.

#include "harness/store/Upstream.h"

#include "harness/run/Skips.h"
#include "harness/store/FindingFolder.h"
#include "harness/triage/Blame.h"
#include "harness/triage/Cause.h"
#include "harness/triage/Dossier.h"
#include "harness/triage/Recognition.h"
#include "harness/triage/Signature.h"
#include "harness/workers/Files.h"
#include "harness/workers/Interrupt.h"
#include "program/Analysis.h"
#include "reports/Json.h"
#include "reports/StoredJson.h"

#include <fmt/format.h>
#include <llvm/Support/VersionTuple.h>
#include <llvm/Support/xxhash.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using program::Verdict;

static bool fromJSON(const json::Value &value, UpstreamCauses::Entry &entry,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string verdict;
  if (!fromJSON(value, entry.cause, path) ||
      !fields.map("targets", entry.targets) ||
      !fields.map("cases", entry.cases) || !fields.map("verdict", verdict) ||
      !fields.mapOptional("errors", entry.errors) ||
      !fields.mapOptional("blame", entry.blame))
    return false;
  std::optional<Verdict> named = program::verdictNamed(verdict);
  if (!named)
    path.field("verdict").report("expected a verdict");
  entry.verdict = named.value_or(entry.verdict);
  return named.has_value();
}

/// Whether the entry lists the finding's error, or its kind of fault.
static bool namesFailure(const UpstreamCauses::Entry &entry,
                         const reports::Finding &finding) {
  std::string failure = finding.ran
                            ? kindOfFault(finding.verdict, finding.message)
                            : normalize(finding.message);
  return llvm::any_of(entry.errors, [&](const std::string &error) {
    return normalize(error) == failure;
  });
}

/// A case may fail for another reason on another release, so the finding must
/// also be what the entry describes.
static bool fits(const UpstreamCauses::Entry &entry,
                 const reports::Finding &finding) {
  if (finding.verdict == Verdict::Timeout)
    return entry.verdict == Verdict::Timeout && !finding.ran &&
           finding.blame.ends_with(entry.blame);
  if (!finding.ran)
    return namesFailure(entry, finding);
  // One bug in a pass may corrupt a value or an address.
  bool isItsPass =
      llvm::is_contained({Verdict::Mismatch, Verdict::Fault}, entry.verdict) &&
      finding.cure == entry.blame && !hasVagueCure(finding);
  return (isItsPass || isSameKind(entry.verdict, finding.verdict)) &&
         finding.gpuOnly == (entry.cause.compiler == ptxasCure) &&
         (finding.blame.ends_with(entry.blame) ||
          llvm::is_contained(finding.cures, entry.blame));
}

/// Among its constants and its inputs.
static bool hasSubnormal(const program::Program &program) {
  bool found = false;
  auto note = [&](program::DType dtype, program::Bits bits) {
    int width = bitWidth(dtype) - 1;
    program::Bits magnitude = bits & ((program::Bits(1) << width) - 1);
    found |= isFloat(dtype) && magnitude != 0 &&
             magnitude >> (width - info(dtype).exponentBits) == 0;
  };
  walk(program.body, [&](const program::Op &op) {
    if (op.kind == program::OpKind::Const)
      note(program.typeOf(op.result()).dtype, op.attributes.literal);
  });
  for (const program::Parameter &parameter : program.parameters) {
    program::DType dtype = program.typeOf(parameter.value).dtype;
    for (const program::Recipe &recipe : parameter.recipes)
      for (int64_t index = 0; index < parameter.elements; ++index)
        note(dtype, elementAt(recipe, dtype, index));
  }
  return found;
}

/// A function that mishandles subnormals may have another bug elsewhere.
static bool needsOtherValues(const Exemplar &cause, const Exemplar &found) {
  return Cause(cause).isArithmetic() && hasSubnormal(cause.repro) &&
         !hasSubnormal(found.repro);
}

/// The emulator stops a case that could harm a GPU. The cases are small, so a
/// short deadline shows a hang.
static How howToShow(const Rig &rig, const reports::Finding &finding) {
  static constexpr double shortDeadline = 5;
  if (finding.ran)
    return {finding.gpuOnly ? How::Where::DeviceAfterEmulator
                            : How::Where::Emulator};
  return {.where = How::Where::Nowhere,
          .timeout = finding.verdict == Verdict::Timeout
                         ? std::min(rig.timeout(), shortDeadline)
                         : 0};
}

bool shouldBeFixed(const reports::Upstream &cause,
                   const reports::Setup &setup) {
  llvm::StringRef release = setup.release;
  llvm::StringRef number =
      release.take_front(release.find_first_not_of("0123456789."));
  llvm::VersionTuple tested;
  llvm::VersionTuple fixed;
  bool isItsCompiler =
      llvm::StringRef(setup.name).split('-').first == cause.compiler;
  return isItsCompiler && !fixed.tryParse(cause.fixedIn) &&
         !tested.tryParse(number.rtrim('.')) &&
         (number == release ? tested >= fixed : tested > fixed);
}

std::filesystem::path UpstreamCauses::shipped() {
  return binaryDirectory().parent_path() / "corpus/upstream";
}

UpstreamCauses::UpstreamCauses(const std::filesystem::path &folder,
                               const reports::Setup &setup) {
  static constexpr reports::StoredFormat format = {"tilefuzz-causes", 1};
  std::filesystem::path file = folder / "causes.json";
  if (std::error_code ignored; !std::filesystem::exists(file, ignored))
    return;
  std::vector<Entry> all;
  format.read(file, [&](const json::Value &value, json::Path path) {
    return json::ObjectMapper(value, path).map("causes", all);
  });
  std::string build =
      fmt::format("{} {}", setup.release,
                  fmt::join(llvm::make_second_range(setup.identity), " "));
  hash = fmt::format("{:016x}", llvm::xxHash64(readFile(file) + build));
  for (const Entry &entry : all)
    if (llvm::is_contained(entry.targets, setup.name))
      for (const std::string &name : entry.cases)
        cases.emplace_back(entry, readStoredCase(folder / name));
}

/// Another bug may make a case fail on a release that lacks its own.
static bool failsAsEntrySays(Rig &rig, const UpstreamCauses::Entry &entry,
                             const program::Program &program,
                             llvm::ArrayRef<std::string> skippable) {
  const How how{How::Where::Emulator};
  Trial trial = rig.run(program, how);
  if (!isFinding(trial.verdict))
    return false;
  if (!trial.ran())
    return fits(entry,
                Dossier::waiting(rig, {program, trial}, "", "").stored.finding);
  return isSameKind(entry.verdict, trial.verdict) &&
         (!llvm::is_contained(skippable, entry.blame) ||
          rig.run(program, how.with(entry.blame)).passed());
}

std::set<std::string> UpstreamCauses::presentOn(Rig &rig) const {
  std::vector<std::string> skippable =
      skippablePasses(rig.target(), rig.options())
          .value_or(std::vector<std::string>());
  std::set<std::string> names;
  for (const Case &each : cases)
    if (failsAsEntrySays(rig, each.entry, each.program, skippable))
      names.insert(each.entry.cause.name);
  return names;
}

bool UpstreamCauses::Case::shows(Rig &rig, const Exemplar &found,
                                 const std::function<bool()> &shouldStop) {
  const reports::Finding &finding = found.stored.finding;
  bool isTelling =
      finding.ran ? namesFailure(entry, finding) : hasTellingSignature(finding);
  if (!fits(entry, finding) ||
      (!isTelling && !Cause(found).isPossibleIn(Traits::of(program))))
    return false;
  std::unique_lock lock(mutex);
  if (!trial)
    trial = rig.run(program, howToShow(rig, finding));
  const Trial &today = *trial;
  if (finding.ran ? !today.ran() || !isSameKind(today.verdict, entry.verdict)
                  : !showsFinding(today, finding))
    return false;
  if (!finding.ran)
    return signatureOf(today, program) == finding.signature &&
           (isTelling || haveEachOthersTraits(found, {found.stored, program}));
  if (isTelling)
    return kindOfFault(today.verdict, today.message) ==
           kindOfFault(finding.verdict, finding.message);
  // This spares most cases their diagnosis.
  if (!finding.cure.empty() &&
      !rig.run(program, Symptom::of(today).how.with(finding.cure)).passed())
    return false;
  if (!diagnosis) {
    std::optional<Diagnosis> done =
        diagnose(rig, {program, today}, program, {.shouldStop = shouldStop});
    if (done && done->reduction.wasStopped)
      throw Interrupted();
    if (done)
      diagnosis = Dossier::of(rig, *done, "").exemplar();
  }
  return diagnosis && haveSameCause(*diagnosis, found) &&
         (isSameKind(entry.verdict, finding.verdict) ||
          pulls(features(found.repro), diagnosis->stored.finding.trigger)) &&
         !needsOtherValues(*diagnosis, found) &&
         (!hasVagueCure(finding) || haveEachOthersTraits(*diagnosis, found));
}

std::optional<reports::Upstream>
UpstreamCauses::identify(Rig &rig, const Exemplar &found,
                         const std::function<bool()> &shouldStop) {
  if (!found.stored.finding.minimized &&
      !hasTellingSignature(found.stored.finding))
    return std::nullopt;
  std::vector<Case *> matches;
  for (Case &each : cases)
    if (each.shows(rig, found, shouldStop))
      matches.push_back(&each);
  auto isUnanimous = [&] {
    return llvm::all_of(matches, [&](const Case *each) {
      return each->entry.cause == matches.front()->entry.cause;
    });
  };
  // Reduction may take two cases to one program, so they count as they stand.
  auto narrow = [&](auto fits) {
    if (!isUnanimous())
      std::erase_if(matches,
                    [&](const Case *each) { return !fits(each->program); });
  };
  narrow([&](const program::Program &program) {
    return pulls(features(program), found.stored.finding.trigger) &&
           haveEachOthersTraits(found, {found.stored, program});
  });
  narrow([&](const program::Program &program) {
    return Traits::of(program).subjects == Traits::of(found.repro).subjects;
  });
  if (matches.empty() || !isUnanimous())
    return std::nullopt;
  return matches.front()->entry.cause;
}

} // namespace tilefuzz::harness
