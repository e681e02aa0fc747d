// Adds up outcomes, and puts them into words.

#include "reports/Outcome.h"

#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::reports {

void Outcome::addProblem(Status kind, std::string sentence) {
  status = std::max(status, kind);
  if (!llvm::is_contained(problems, sentence))
    problems.push_back(std::move(sentence));
}

void Outcome::addNews(int64_t count) {
  news += count;
  if (count > 0)
    status = Status::Failed;
}

void Outcome::addUnchecked(const std::string &reason, int64_t count) {
  unchecked += count;
  if (count > 0)
    reasons[reason] += count;
}

Outcome &Outcome::operator+=(const Outcome &more) {
  for (const std::string &problem : more.problems)
    addProblem(more.status, problem);
  addNews(more.news);
  passed += more.passed;
  compiled += more.compiled;
  failed += more.failed;
  for (const auto &[reason, count] : more.reasons)
    addUnchecked(reason, count);
  return *this;
}

std::string_view name(Outcome::Status status) {
  static constexpr std::array names = {"clean", "incomplete", "damaged",
                                       "failed"};
  return names[static_cast<size_t>(status)];
}

std::string countsOf(const Outcome &outcome) {
  std::string text;
  if (outcome.passed > 0 || outcome.compiled == 0)
    text += fmt::format("{} passed, ", outcome.passed);
  if (outcome.compiled > 0)
    text += fmt::format("{} compiled (compile-only), ", outcome.compiled);
  return text + fmt::format("{} failed, {} not checked", outcome.failed,
                            outcome.unchecked);
}

std::string caveatsOf(const Outcome &outcome) {
  return section("Not checked:", mostFrequent(outcome.reasons)) +
         section("Problems:", outcome.problems);
}

/// Where the counts alone would suggest another result. A variant or a saved
/// reproducer can make a finding, and is no program of the run.
static std::string surpriseIn(const Outcome &outcome) {
  if (outcome.isClean() && outcome.failed > 0)
    return "; no failure is new";
  if (outcome.news > 0 && outcome.failed == 0)
    return fmt::format("; {} new or back", counted(outcome.news, "finding"));
  return "";
}

std::string summary(const Outcome &outcome) {
  return fmt::format("{}\nResult: {} ({}{})\n", caveatsOf(outcome),
                     name(outcome.status), countsOf(outcome),
                     surpriseIn(outcome));
}

} // namespace tilefuzz::reports
