// Fills the JUnit template.

#include "reports/JUnit.h"

#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Mustache.h>
#include <llvm/Support/raw_ostream.h>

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

  std::string text;
  llvm::raw_string_ostream stream(text);
#if LLVM_VERSION_MAJOR >= 22
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  llvm::mustache::Template(layout, context).render(data, stream);
#else
  llvm::mustache::Template(layout).render(data, stream);
#endif
  return text;
}

} // namespace tilefuzz::reports
