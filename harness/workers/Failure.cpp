// Reads the cause of a worker's death from its log.

#include "harness/workers/Failure.h"

#include "harness/workers/Backtrace.h"
#include "harness/workers/Traceback.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {

using program::Verdict;

/// From the first of `marks` that the log holds to the end of that line.
static std::optional<std::string>
findMarked(llvm::StringRef log, std::initializer_list<llvm::StringRef> marks) {
  for (llvm::StringRef mark : marks)
    if (size_t at = log.find(mark); at != llvm::StringRef::npos)
      return log.substr(at).split('\n').first.trim().str();
  return std::nullopt;
}

std::optional<std::string> findAssertion(llvm::StringRef log) {
  if (auto line =
          findMarked(log, {"Assertion `", "Assertion '", "Assertion failed",
                           "Check failed:", "AssertionError"}))
    return line;
  // llvm_unreachable prints its reason on the line before its mark.
  size_t at = log.find("UNREACHABLE executed");
  if (at == llvm::StringRef::npos)
    return std::nullopt;
  llvm::StringRef before = log.take_front(at).rtrim();
  return ("UNREACHABLE: " + before.substr(before.rfind('\n') + 1)).str();
}

std::optional<std::string> findSanitizerReport(llvm::StringRef log) {
  std::optional<std::string> line =
      findMarked(log, {"SUMMARY: AddressSanitizer",
                       "SUMMARY: UndefinedBehaviorSanitizer"});
  if (!line)
    return std::nullopt;
  llvm::StringRef summary = llvm::StringRef(*line).split(' ').second;
  llvm::StringRef kind = summary.split(' ').second.split(' ').first;
  if (llvm::is_contained(
          {"SEGV", "BUS", "FPE", "ILL", "ABRT", "stack-overflow"}, kind))
    return std::nullopt;
  // Code without line tables is named with its build's id, which is no cause.
  auto [start, rest] = summary.split(" (BuildId");
  return (start + rest.split(')').second).str();
}

std::optional<std::string> findFatalError(llvm::StringRef log) {
  if (std::optional<std::string> report = findSanitizerReport(log))
    return report;
  return findMarked(log, {"LLVM ERROR:", "LLVM Fatal Error", "what():"});
}

Failure failureOf(const Reply &reply) {
  Failure failure{Verdict::Crash, reply.place, reply.cause, reply.log};
  if (reply.end == Reply::End::OverTime)
    failure.verdict = Verdict::Timeout;
  if (reply.end != Reply::End::Died)
    return failure;
  failure.frames = findFrames(reply.log);
  if (std::optional<std::string> assertion = findAssertion(reply.log)) {
    failure.verdict = Verdict::Assert;
    failure.message = *assertion;
  } else if (auto fatal = findFatalError(reply.log)) {
    failure.message = *fatal;
  } else if (auto exception = findException(reply.log);
             exception && reply.cause.starts_with(exitCause)) {
    failure.message = exception->message;
  }
  return failure;
}

} // namespace tilefuzz::harness
