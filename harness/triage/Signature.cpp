// Normalises messages into signatures.

#include "harness/triage/Signature.h"

#include "program/Analysis.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness {

using program::Verdict;

static constexpr llvm::StringRef framesMark = ", from ";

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
  static const std::array<Rule, 6> rules = {{
      {llvm::Regex(R"(loc\([^)]*\)+:? *)"), ""},
      {llvm::Regex("(/[^/ :\"']+)+/"), ""},
      {llvm::Regex("(tensor|vector|memdesc)<[^ ]*(, [^ ]*)*>"), "TYPE"},
      {llvm::Regex("%[A-Za-z0-9_#]+"), "%V"},
      {llvm::Regex("0x[0-9a-fA-F]+"), "N"},
      {llvm::Regex("[0-9]+"), "N"},
  }};
  std::string text = llvm::StringRef(message).trim().split('\n').first.str();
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

/// Only frames tell apart the failures whose message many places share: a
/// signal, or an assertion in one of LLVM's containers and casts.
static std::string tellingFrames(const Trial &trial) {
  bool isShared = trial.message.starts_with("SIG") ||
                  (trial.verdict == Verdict::Assert &&
                   llvm::Regex("include/(llvm|mlir)/[^ ]*: .*Assertion",
                               llvm::Regex::Newline)
                       .match(trial.log));
  if (!isShared || trial.frames.empty())
    return "";
  return std::string(framesMark) +
         llvm::join(llvm::ArrayRef(trial.frames).take_front(2), " < ");
}

static std::string compileSignature(const Trial &trial) {
  std::string where = fmt::format(
      "{} in {}", name(trial.verdict),
      trial.place.stage.empty() ? "the compiler" : trial.place.str());
  // Which of its two clocks ran out is no part of a hang's cause.
  if (trial.verdict == Verdict::Timeout)
    return where;
  return where + ": " + normalize(trial.message) + tellingFrames(trial);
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

bool showsFinding(const Trial &trial, const reports::Finding &finding) {
  if (!isFinding(trial.verdict) || trial.ran() != finding.ran)
    return false;
  if (trial.ran())
    return isSameKind(trial.verdict, finding.verdict);
  if (finding.signature == unsteadySignature(trial))
    return true;
  Trial frameless;
  frameless.fail({trial.verdict, trial.place, trial.message});
  std::string start = compileSignature(frameless);
  llvm::StringRef rest = finding.signature;
  return rest.consume_front(start) &&
         (rest.empty() || rest.starts_with(framesMark));
}

std::string unsteadySignature(const Trial &trial) {
  return fmt::format("another failure each time in {}",
                     trial.place.stage.empty() ? "the compiler"
                                               : trial.place.stage);
}

std::string findingId(Verdict verdict, std::string_view targetName,
                      std::string_view signature) {
  std::string key = fmt::format("{}\n{}", targetName, signature);
  return fmt::format("{}-{:08x}", name(verdict), llvm::xxHash64(key) >> 32);
}

} // namespace tilefuzz::harness
