// Words a finding's verdict, its blame and the features that it needs.

#include "reports/Title.h"

#include "program/Program.h"
#include "reports/BlameWords.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::reports {
namespace {

/// For the features whose names are no words.
const std::map<llvm::StringRef, llvm::StringRef> wordings = {
    {"advice", ""},
    {"atomic.fetch", "atomic whose result is used"},
    {"atomic.mask", "masked atomic"},
    {"block.check", "bounds check"},
    {"combine.many", "combiner of several tiles"},
    {"combine.pair", "combiner of two tiles"},
    {"ctas", "several CTAs"},
    {"descriptor.host", "host descriptor"},
    {"const.negative-zero", "negative zero"},
    {"dot.batch", "batched dot"},
    {"dot.large", "large dot"},
    {"dot.shallow", "shallow dot"},
    {"dot_scaled", "scaled dot"},
    {"for", "loop"},
    {"for.flatten", "flattened loop"},
    {"for.nested", "nested loop"},
    {"for.specialize", "warp-specialised loop"},
    {"for.stages", "pipelined loop"},
    {"for.unroll", "unrolled loop"},
    {"gather_desc", "descriptor gather"},
    {"histogram.mask", "masked histogram"},
    {"if", "branch"},
    {"library", ""},
    {"load.mask", "masked load"},
    {"load.other", "padded load"},
    {"load_block", "block load"},
    {"load_desc", "descriptor load"},
    {"pad.nan", "NaN padding"},
    {"pad.zero", "zero padding"},
    {"reduce", "reduction"},
    {"reduce_max", "maximum along an axis"},
    {"reduce_min", "minimum along an axis"},
    {"reduce_sum", "sum"},
    {"rounding.nearest", "rounding to nearest"},
    {"rounding.zero", "rounding toward zero"},
    {"scan.reverse", "reverse scan"},
    {"scatter_desc", "descriptor scatter"},
    {"sort.reverse", "descending sort"},
    {"store.mask", "masked store"},
    {"store_block", "block store"},
    {"store_desc", "descriptor store"},
    {"where.inf", "choice of an infinity"},
    {"while", "loop"}};

using Parts = llvm::SmallVector<llvm::StringRef>;

/// The parts of a clause's first feature.
Parts partsOf(llvm::StringRef clause) {
  return llvm::to_vector(llvm::split(clause.split('|').first, '.'));
}

/// The dtypes that the clause allows as that part. None, if most will do.
std::string dtypesAt(size_t index, llvm::StringRef clause) {
  llvm::SmallSetVector<llvm::StringRef, 4> dtypes;
  for (llvm::StringRef feature : llvm::split(clause, '|'))
    if (Parts parts = partsOf(feature); index < parts.size())
      dtypes.insert(parts[index]);
  return dtypes.size() > 2 ? "" : llvm::join(dtypes, " or ");
}

std::string wordsFor(llvm::StringRef feature) {
  if (auto found = wordings.find(feature); found != wordings.end())
    return found->second.str();
  auto [op, setting] = feature.split('.');
  if (op == "advice")
    return setting.str() + " option";
  return setting.empty() ? op.str() : setting.str() + " " + wordsFor(op);
}

std::string phraseOf(llvm::StringRef clause) {
  Parts parts = partsOf(clause);
  auto around = [&](std::string_view before, size_t index,
                    std::string_view after) {
    std::string dtypes = dtypesAt(index, clause);
    return dtypes.empty() ? "" : fmt::format("{}{}{}", before, dtypes, after);
  };
  if (program::dtypeNamed(parts[0]))
    return around("", 0, " values");
  if (parts.size() == 3)
    return "cast" + around(" from ", 1, "") + around(" to ", 2, "");
  if (parts.size() == 2 && program::dtypeNamed(parts[1]))
    return around("", 1, " ") + wordsFor(parts[0]);
  return wordsFor(clause.split('|').first);
}

/// `dot.f64` makes both `dot` and `f64` needless.
bool isImplied(llvm::StringRef clause, llvm::ArrayRef<std::string> trigger) {
  Parts parts = partsOf(clause);
  return llvm::any_of(trigger, [&](llvm::StringRef other) {
    Parts longer = partsOf(other);
    return longer.size() > parts.size() &&
           llvm::all_of(parts, [&](llvm::StringRef part) {
             return llvm::is_contained(longer, part);
           });
  });
}

/// Whether most kernels have it, so that it says little.
bool isCommonplace(llvm::StringRef clause) {
  return llvm::is_contained({"add", "sub", "mul", "and", "or", "cast", "eq",
                             "ne", "lt", "le", "gt", "ge"},
                            clause);
}

std::string needsOf(const Finding &finding) {
  static constexpr size_t mostPhrases = 4;
  std::vector<std::string> clauses = finding.trigger;
  std::ranges::stable_partition(clauses, std::not_fn(isCommonplace));
  std::vector<std::string> phrases;
  for (const std::string &clause : clauses)
    if (std::string phrase = phraseOf(clause);
        !phrase.empty() && !isImplied(clause, clauses) &&
        !llvm::is_contained(phrases, phrase) && phrases.size() < mostPhrases)
      phrases.push_back(std::move(phrase));
  if (phrases.size() < 2)
    return llvm::join(phrases, "");
  return llvm::join(llvm::ArrayRef(phrases).drop_back(), ", ") + " and " +
         phrases.back();
}

} // namespace

std::string titleOf(const Finding &finding) {
  if (finding.upstream) {
    std::string description = oneLine(finding.upstream->description);
    std::erase(description, '`');
    return description;
  }
  std::string title(finding.admitsGap ? "not implemented" : kindOf(finding));
  title.front() = llvm::toUpper(title.front());
  auto [stage, pass] = llvm::StringRef(finding.blame).split('/');
  if (finding.blame != unknownBlame && finding.blame != undeterminedBlame)
    title += " in " + (pass.size() > 2 ? pass.str() : finding.blame);
  if (std::string needs = needsOf(finding); !needs.empty())
    title += ": " + needs;
  else if (finding.waiting)
    title += ", awaiting triage";
  return oneLine(title);
}

std::string labelOf(const Finding &finding) {
  if (!finding.upstream)
    return "";
  const Upstream &cause = *finding.upstream;
  return oneLine(cause.fixedIn.empty()
                     ? cause.name + ", with no known fix"
                     : fmt::format("{}, fixed by {} {}", cause.name,
                                   cause.compiler, cause.fixedIn));
}

} // namespace tilefuzz::reports
