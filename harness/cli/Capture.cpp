// `tilefuzz capture`.

#include "harness/cli/Capturing.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Judgement.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using capture::Saved;
using reports::textToJSON;

static std::string describe(const Saved &saved) {
  std::string file = saved.script.empty() ? caseFileOf(saved) : saved.script;
  std::string text =
      fmt::format("{}: {} at {}\n", file.empty() ? "not saved" : file,
                  saved.kernel, saved.caller);
  for (const std::string &note : saved.notes)
    text += fmt::format("  {}\n", note);
  if (!saved.obstacle.empty())
    text += fmt::format("  {}: {}\n",
                        saved.tile.empty() ? "saved as Triton IR"
                                           : "results not checked",
                        saved.obstacle);
  if (saved.undefined) {
    text +=
        fmt::format("  {} {}\n", whoseFault(saved.undefined->dependsOnRounding),
                    saved.undefined->message);
    if (const auto &origin = saved.undefined->location.origin)
      text += fmt::format("  {}\n", toString(*origin));
  }
  if (!saved.failure.empty())
    text += fmt::format("  {}: {}\n", saved.isRefused ? "refused" : "FAILED",
                        saved.failure);
  if (!saved.failure.empty() && !saved.tile.empty())
    text += fmt::format("  its Triton IR is {}\n", saved.ttir.string());
  return text;
}

static json::Value fieldsOf(const Saved &saved) {
  json::Object fields{
      {"notes", json::Array(llvm::map_range(saved.notes, textToJSON))}};
  auto add = [&](const char *name, const std::string &text) {
    fields[name] = text.empty() ? nullptr : textToJSON(text);
  };
  add("kernel", saved.kernel);
  add("caller", saved.caller);
  add("case", saved.tile);
  add("ttir", saved.ttir);
  add("script", saved.script);
  add("obstacle", saved.obstacle);
  add("failure", saved.isRefused ? "" : saved.failure);
  add("refusal", saved.isRefused ? saved.failure : "");
  add("undefined", saved.undefined ? saved.undefined->message : "");
  return fields;
}

/// The cases may all pass although the command's own launches did not.
static void addCommandsProblems(reports::Check &check,
                                const Captured &captured) {
  using Status = reports::Outcome::Status;
  for (const Saved &saved : captured.launches)
    if (!saved.failure.empty() && !saved.isRefused)
      check.problems.emplace_back(
          Status::Failed,
          fmt::format("The launch of {} at {} failed: {}", saved.kernel,
                      saved.caller, saved.failure));
  for (const capture::Incident &incident : captured.events.incidents)
    check.problems.emplace_back(
        incident.isUnemulated() ? Status::Incomplete : Status::Failed,
        "While the command ran: " + incident.sentence());
  if (!captured.ending.isSuccess)
    check.problems.emplace_back(
        Status::Incomplete, fmt::format("The command ended with {}, so it may "
                                        "not have reached all of its launches.",
                                        captured.ending.text));
}

static std::string whyNothing(const Arguments &arguments,
                              const Captured &captured) {
  if (!captured.ending.isSuccess)
    return "no launch was captured before the command failed";
  if (!arguments.capture.kernels.empty())
    return "no launch was captured; --kernel must match a kernel's whole name";
  return "no launch was captured; the command must launch a kernel from a "
         "Python that reads PYTHONPATH, so without -I, -E or -S";
}

ExitStatus captureCommand(const Arguments &given) {
  Arguments arguments = given;
  if (arguments.output.empty())
    arguments.output = "tilefuzz-capture";
  Captured captured = runCapture(arguments, [&](const Saved &saved) {
    if (!arguments.json)
      emitResult(describe(saved));
  });
  const auto &[ending, launches, problems, events, arch] = captured;

  std::optional<reports::Check> check;
  if (!arguments.target.empty() && (!launches.empty() || !problems.empty())) {
    check = checkCaptured(arguments, captured);
    addCommandsProblems(*check, captured);
  } else {
    for (const capture::Incident &incident : events.incidents)
      showNotices({incident.sentence()});
  }
  json::Array texts;
  for (const capture::Problem &problem : problems)
    texts.push_back(textToJSON(problem.text));
  if (arguments.json)
    emitResult(reports::render(json::Object{
        {"ending", ending.text},
        {"launches", json::Array(llvm::map_range(launches, fieldsOf))},
        {"problems", std::move(texts)},
        {"incidents", events.incidents},
        {"check", check}}));
  else if (check)
    emitResult(summary(*check));
  if (check)
    return statusOf(judge(*check));
  if (launches.empty())
    throw EnvironmentError(whyNothing(arguments, captured));
  return ExitStatus::Clean;
}

} // namespace tilefuzz::harness
