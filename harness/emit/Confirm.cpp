// Judges a script's log by the rules that judged the adapter's.

#include "harness/emit/Confirm.h"

#include "harness/emit/ScriptCheck.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness::emit {

using program::Verdict;

namespace {

/// A script imports the compiler, which may hash its library for the cache's
/// keys, which no compile deadline covers.
constexpr double startSeconds = 4;
constexpr double gpuStartSeconds = 10;
constexpr double wallPerCpuSecond = 10;
/// For importing PyTorch, starting CUDA and building a launcher.
constexpr Limits launchAllowance = {.cpuSeconds = 120,
                                    .memoryBytes = int64_t(12) << 30};
/// Exit statuses of Python.
constexpr int success = 0;
constexpr int exception = 1;

struct Outcome {
  bool isConfirmed = false;
  std::string sentence;
};

/// As a worker that never answers: all that it prints is the log, and its
/// stdout stays open under another number.
Reply runScript(const ScriptRun &run, const Exhibits &exhibits,
                const Limits &limits) {
  ScratchDirectory scratch;
  std::filesystem::path script = scratch.path() / exhibits.script;
  writeFile(script, exhibits.files.at(exhibits.script));
  Command command = {
      {"/bin/sh", "-c", R"(exec "$0" "$1" 3>&1 >&2)", run.python, script},
      run.environment};
  return Worker(exhibits.script, command).call({}, limits);
}

/// The first exception, which any later ones only wrap.
std::string firstException(const Reply &reply) {
  llvm::StringRef traceback = llvm::StringRef(reply.log)
                                  .split("Traceback (most recent call last):\n")
                                  .second;
  for (llvm::StringRef line : llvm::split(traceback, '\n'))
    if (!line.empty() && !line.starts_with(" "))
      return line.str();
  return reply.cause;
}

Failure failureOfScript(const Reply &reply, const Place &place,
                        const ScriptRun &run) {
  Failure failure = failureOf(reply);
  if (reply.exitStatus == exception) {
    failure = {Verdict::CompileError, place, firstException(reply), reply.log};
    readException(failure);
  }
  if (run.amend)
    run.amend(failure);
  return failure;
}

bool isSame(const Failure &seen, const Failure &charged) {
  if (seen.verdict != charged.verdict)
    return false;
  if (seen.verdict == Verdict::Timeout || seen.message == charged.message)
    return true;
  // The adapter gives the front end's exception as its type, and then its text
  // or else the statement that raised it. A traceback has them apart.
  auto [type, text] = llvm::StringRef(charged.message).split(": ");
  llvm::StringRef log = seen.log;
  return charged.place.stage == "frontend" && !text.empty() &&
         log.contains(type) && log.contains(text.rsplit(" in ").first);
}

Outcome judgeCompile(const Reply &reply, const Failure &charged,
                     const ScriptRun &run) {
  if (reply.exitStatus == success)
    return {false, "was run, and compiled the kernel without failing"};
  Failure seen = failureOfScript(reply, charged.place, run);
  if (!isSame(seen, charged))
    return {false, fmt::format("was run, and failed in another way ({}: {})",
                               name(seen.verdict), seen.message)};
  return {true, fmt::format("was run, and failed in the same way ({}: {})",
                            name(seen.verdict), seen.message)};
}

Outcome judgeLaunch(const Reply &reply) {
  if (reply.exitStatus == success)
    return {false, "was run on the GPU, and its result was right"};
  llvm::SmallVector<llvm::StringRef> report;
  llvm::Regex form(fmt::format("^[1-9][0-9]*{}.*$", wrongResultMark),
                   llvm::Regex::Newline);
  if (reply.exitStatus == exception && form.match(reply.log, &report))
    return {true, fmt::format("was run on the GPU, and reported \"{}\"",
                              report[0].str())};
  std::string error = firstException(reply);
  if (llvm::StringRef(error).contains("No module named 'torch'"))
    return {false, "could not run, since this Python has no PyTorch"};
  return {false, fmt::format("stopped before it had a result ({})", error)};
}

Outcome tryScript(const Exhibits &exhibits, const Charge &charge,
                  const ScriptRun &run) {
  bool launches = needsLaunch(charge.failure);
  if (launches && !charge.mayLaunch)
    return {false, llvm::is_contained(
                       {program::Verdict::Fault, program::Verdict::Timeout},
                       charge.failure.verdict)
                       ? "was not run, since it could fault or hang a GPU"
                       : "was not run, since it needs a GPU and PyTorch"};
  Limits limits = {.cpuSeconds = run.timeout + startSeconds,
                   .memoryBytes = charge.options.memoryBytes};
  limits.wallSeconds = limits.cpuSeconds * wallPerCpuSecond;
  if (run.startsGpu) {
    limits.cpuSeconds += gpuStartSeconds;
    limits.memoryBytes += launchAllowance.memoryBytes;
  }
  if (!launches)
    return judgeCompile(runScript(run, exhibits, limits), charge.failure, run);
  limits.cpuSeconds += launchAllowance.cpuSeconds;
  limits.memoryBytes += launchAllowance.memoryBytes;
  limits.wallSeconds = 2 * limits.cpuSeconds;
  return judgeLaunch(runScript(run, exhibits, limits));
}

} // namespace

void confirm(Exhibits &exhibits, const Charge &charge, const ScriptRun &run) {
  Outcome outcome = tryScript(exhibits, charge, run);
  exhibits.isConfirmed = outcome.isConfirmed;
  exhibits.confirmation =
      fmt::format("{} {}.", exhibits.script, outcome.sentence);
}

} // namespace tilefuzz::harness::emit
