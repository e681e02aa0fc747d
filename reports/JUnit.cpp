// Fills the JUnit template.

#include "reports/JUnit.h"

#include "reports/Json.h"
#include "reports/Judgement.h"
#include "reports/Template.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

static constexpr llvm::StringLiteral layout =
    R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="tilefuzz" tests="{{tests}}" failures="{{failures}}" errors="0" skipped="{{skips}}">
{{#cases}}
  <testcase classname="tilefuzz" name="{{file}}" time="{{time}}">{{#failed}}<failure message="{{verdict}}, but {{expected}} was expected">{{message}}</failure>{{/failed}}{{#skipped}}<skipped message="{{reason}}"/>{{/skipped}}</testcase>
{{/cases}}
{{#problems}}
  <testcase classname="tilefuzz" name="the whole run"><failure message="{{status}}">{{problems}}</failure></testcase>
{{/problems}}
  <system-out>{{summary}}</system-out>
</testsuite>
</testsuites>
)";

std::string junit(const Check &check) {
  Outcome outcome = judge(check);
  bool hasProblems = !outcome.problems.empty();
  json::Array cases;
  // XML cannot hold control characters, even escaped.
  for (const CaseResult &each : check.cases)
    cases.push_back(
        json::Object{{"file", textToJSON(oneLine(each.file))},
                     {"time", fmt::format("{:.3f}", each.seconds)},
                     {"failed", stateOf(each) == CaseState::Failed},
                     {"skipped", stateOf(each) == CaseState::Skipped},
                     {"reason", textToJSON(reasonOf(each))},
                     {"verdict", textToJSON(name(each.verdict))},
                     {"expected", textToJSON(name(each.expected))},
                     {"message", textToJSON(oneLine(each.message))}});
  json::Value data =
      json::Object{{"tests", std::to_string(check.cases.size() + hasProblems)},
                   {"failures", std::to_string(outcome.news + hasProblems)},
                   {"skips", std::to_string(count(check, CaseState::Skipped))},
                   {"status", shown(name(outcome.status))},
                   {"problems", shown(llvm::join(outcome.problems, "\n"))},
                   {"summary", shown(summary(outcome))},
                   {"cases", std::move(cases)}};
  return fillTemplate(layout, data);
}

} // namespace tilefuzz::reports
