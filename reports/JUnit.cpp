// Fills the JUnit template.

#include "reports/JUnit.h"

#include "reports/Json.h"
#include "reports/Template.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

static constexpr llvm::StringLiteral layout =
    R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="tilefuzz" tests="{{tests}}" failures="{{failures}}" errors="0" skipped="{{skips}}">
{{#cases}}
  <testcase classname="tilefuzz" name="{{file}}" time="{{time}}">{{#failed}}<failure message="{{verdict}}, but {{expected}} was expected">{{message}}</failure>{{/failed}}{{#skipped}}<skipped message="{{verdict}}: {{message}}"/>{{/skipped}}</testcase>
{{/cases}}
</testsuite>
</testsuites>
)";

std::string junit(const Check &check) {
  using Outcome = CaseResult::Outcome;
  json::Array cases;
  // XML cannot hold control characters, even escaped.
  for (const CaseResult &each : check.cases)
    cases.push_back(
        json::Object{{"file", textToJSON(oneLine(each.file))},
                     {"time", fmt::format("{:.3f}", each.seconds)},
                     {"failed", each.outcome == Outcome::Failed},
                     {"skipped", each.outcome == Outcome::Skipped},
                     {"verdict", textToJSON(name(each.verdict))},
                     {"expected", textToJSON(name(each.expected))},
                     {"message", textToJSON(oneLine(each.message))}});
  json::Value data =
      json::Object{{"tests", std::to_string(check.cases.size())},
                   {"failures", std::to_string(check.count(Outcome::Failed))},
                   {"skips", std::to_string(check.count(Outcome::Skipped))},
                   {"cases", std::move(cases)}};
  return fillTemplate(layout, data);
}

} // namespace tilefuzz::reports
