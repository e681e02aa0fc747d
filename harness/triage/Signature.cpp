// Normalises messages into signatures.

#include "harness/triage/Signature.h"

#include "harness/workers/Backtrace.h"
#include "harness/workers/Traceback.h"
#include "program/Analysis.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness {

using program::Verdict;

static constexpr llvm::StringRef framesMark = ", from ";
static constexpr llvm::StringRef callerMark = " < ";
static constexpr llvm::StringRef statementMark = ", at ";

static std::string replaceAll(llvm::StringRef text, const llvm::Regex &pattern,
                              std::string_view replacement) {
  std::string result;
  llvm::SmallVector<llvm::StringRef> match;
  while (pattern.match(text, &match)) {
    result.append(text.begin(), match[0].begin()).append(replacement);
    text = text.drop_front(match[0].end() - text.begin());
  }
  return result + text.str();
}

std::string normalize(std::string_view message) {
  struct Rule {
    llvm::Regex pattern;
    std::string_view replacement;
  };
  static const std::array<Rule, 7> rules = {{
      {llvm::Regex(R"(loc\([^)]*\)+:? *)"), ""},
      {llvm::Regex("(/[^/ :\"']+)+/"), ""},
      {llvm::Regex("(tensor|vector|memdesc)<[^ ]*(, [^ ]*)*>"), "TYPE"},
      // Which of the values that are left MLIR names is up to chance.
      {llvm::Regex(R"( to \('[a-z0-9]+'\))"), " to ('TYPE')"},
      {llvm::Regex("%[A-Za-z0-9_#]+"), "%V"},
      {llvm::Regex("0x[0-9a-fA-F]+"), "N"},
      {llvm::Regex("[0-9]+"), "N"},
  }};
  std::string text = llvm::StringRef(message).trim().split('\n').first.str();
  // A register layout's parameters vary with the rank, and may hold another
  // layout. Those of one in memory say what it is for.
  static const llvm::Regex parameters(
      R"((\.(blocked|slice|linear|dot_op|nvidia_mma))<\{[^{}]*\}>)");
  while (parameters.match(text))
    text = parameters.sub("\\1", text);
  for (const Rule &rule : rules)
    text = replaceAll(text, rule.pattern, rule.replacement);
  return reports::oneLine(text);
}

/// The features of a program, less those that nearly every program has.
static std::string essence(const program::Program &program) {
  static constexpr auto plumbing = std::to_array<llvm::StringRef>(
      {"const", "range", "splat", "expand", "broadcast", "addptr", "block_ptr",
       "load", "store", "load_block", "store_block", "program_id"});
  std::vector<std::string> kept;
  for (const std::string &feature : features(program)) {
    auto [head, tail] = llvm::StringRef(feature).split('.');
    bool namesDType =
        program::dtypeNamed(head) || program::dtypeNamed(tail.split('.').first);
    bool isCount = !tail.empty() && llvm::isDigit(tail.front());
    if (!namesDType && !isCount && !llvm::is_contained(plumbing, feature))
      kept.push_back(feature);
  }
  return kept.empty() ? "loads and stores" : llvm::join(kept, " ");
}

/// Whether unrelated bugs share the message: a crash of which the compiler says
/// nothing, or an assertion in one of LLVM's containers and casts.
static bool saysLittle(const Trial &trial) {
  static const llvm::Regex inHeader("include/(llvm|mlir)/[^ ]*: .*Assertion",
                                    llvm::Regex::Newline);
  if (trial.verdict == Verdict::Assert)
    return inHeader.match(trial.log);
  return trial.verdict == Verdict::Crash && !findFatalError(trial.log) &&
         !findFatalError(trial.message);
}

/// Where it failed, if the message does not tell. Functions and statements
/// outlast a rebuild, and line numbers do not.
static std::string siteOf(const Trial &trial) {
  std::optional<PythonException> exception =
      findException(trial.log, trial.message);
  // The stack may run out anywhere in the cycle.
  if (trial.frames.empty() || !(exception || saysLittle(trial)) ||
      trial.message.starts_with("RecursionError"))
    return "";
  std::string site =
      framesMark.str() +
      llvm::join(llvm::ArrayRef(trial.frames).take_front(2), callerMark);
  if (exception && !exception->statement.empty() &&
      exception->frames.front() == trial.frames.front())
    site += statementMark.str() + normalize(exception->statement);
  return site;
}

static std::string whereItFails(const Trial &trial) {
  return fmt::format("{} in {}", name(trial.verdict),
                     trial.place.stage.empty() ? "the compiler"
                                               : trial.place.str());
}

static std::string withoutSite(const Trial &trial) {
  // Which of its two clocks ran out is no part of a hang's cause.
  if (trial.verdict == Verdict::Timeout)
    return whereItFails(trial);
  return whereItFails(trial) + ": " + normalize(trial.message);
}

static std::string compileSignature(const Trial &trial) {
  return withoutSite(trial) + siteOf(trial);
}

std::string signatureOf(const Trial &trial, const program::Program &program) {
  if (!trial.ran())
    return compileSignature(trial);
  return fmt::format("{} with {}", name(trial.verdict), essence(program));
}

bool isSameKind(Verdict one, Verdict other) {
  auto kindOf = [](Verdict verdict) {
    return verdict == Verdict::Race ? Verdict::Mismatch : verdict;
  };
  return kindOf(one) == kindOf(other);
}

bool failsTheSameWay(const Trial &original, const Trial &candidate) {
  if (original.ran() != candidate.ran())
    return false;
  if (!original.ran())
    return compileSignature(original) == compileSignature(candidate);
  if (original.onGpu != candidate.onGpu)
    return false;
  return original.onGpu ? isSameKind(original.verdict, candidate.verdict)
                        : original.verdict == candidate.verdict;
}

/// Another build may inline other functions, or have no names for them. So two
/// stacks differ only if neither has the innermost function of the other.
static bool mayBeOneSite(llvm::StringRef site,
                         const std::vector<std::string> &frames) {
  llvm::SmallVector<llvm::StringRef> stored;
  site.split(statementMark).first.split(stored, callerMark);
  llvm::erase_if(stored, isGenericFrame);
  auto isOffset = [](llvm::StringRef frame) { return frame.contains("+0x"); };
  return stored.empty() || frames.empty() || isOffset(stored.front()) ||
         isOffset(frames.front()) ||
         llvm::is_contained(frames, stored.front()) ||
         llvm::is_contained(stored, frames.front());
}

bool showsFinding(const Trial &trial, const reports::Finding &finding) {
  if (!isFinding(trial.verdict) || trial.ran() != finding.ran)
    return false;
  if (trial.ran())
    return isSameKind(trial.verdict, finding.verdict);
  if (finding.signature == unsteadySignature(trial))
    return true;
  // A stored finding may know an adapter's exception only by the exit.
  if (finding.signature == whereItFails(trial) + ": exit status N" &&
      findException(trial.log, trial.message))
    return true;
  // The signature may keep more of its message than today's would.
  if (finding.signature.starts_with(whereItFails(trial) + ": ") &&
      siteOf(trial).empty() &&
      normalize(finding.message) == normalize(trial.message))
    return true;
  llvm::StringRef rest = finding.signature;
  return rest.consume_front(withoutSite(trial)) &&
         (rest.empty() ||
          (rest.consume_front(framesMark) && mayBeOneSite(rest, trial.frames)));
}

std::string unsteadySignature(const Trial &trial) {
  return fmt::format("another failure each time in {}",
                     trial.place.stage.empty() ? "the compiler"
                                               : trial.place.stage);
}

bool admitsGap(const Trial &trial) {
  static const llvm::Regex words(
      "unsupported|unimplemented|not (yet )?(support|implemented)|"
      "NotImplemented|(^|[^a-z_])(TODO|NYI)([^a-z_]|$)",
      llvm::Regex::IgnoreCase);
  return !trial.ran() && words.match(reports::oneLine(trial.message));
}

std::string findingId(Verdict verdict, std::string_view targetName,
                      std::string_view signature) {
  std::string key = fmt::format("{}\n{}", targetName, signature);
  return fmt::format("{}-{:08x}", name(verdict), llvm::xxHash64(key) >> 32);
}

} // namespace tilefuzz::harness
