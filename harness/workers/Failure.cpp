// Reads the cause of a compiler's death or exception from its log.

#include "harness/workers/Failure.h"

#include "harness/workers/Backtrace.h"
#include "harness/workers/Traceback.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness {

using program::FailureKind;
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
             exception && reply.exitStatus) {
    failure.message = exception->message;
  } else {
    failure.kind = FailureKind::Silent;
  }
  return failure;
}

bool namesOnlyAnEnding(llvm::StringRef message) {
  return message.starts_with("SIG") || message.starts_with("exit status ");
}

std::optional<std::string> findAfter(llvm::StringRef log,
                                     llvm::StringRef mark) {
  size_t at = log.find(mark);
  if (at == llvm::StringRef::npos)
    return std::nullopt;
  return log.substr(at + mark.size()).split('\n').first.trim().str();
}

/// MLIR turns a signal inside a pass into a failure of the pass manager, so the
/// exception alone does not tell an error from an assertion or a crash.
static void readCauseFromLog(Failure &failure) {
  llvm::StringRef log = failure.log;
  std::optional<std::string> error;
  // Those of ptxas come first: the compiler wraps them in an "error: " of its
  // own.
  for (llvm::StringRef mark : {" error   : ", " fatal   : ", "error: "})
    if (!error)
      error = findAfter(log, mark);
  bool isInPass = failure.place.stage != "frontend";
  if (std::optional<std::string> assertion = findAssertion(log)) {
    failure.verdict = Verdict::Assert;
    if (isInPass)
      failure.message = *assertion;
  } else if (std::optional<std::string> fatal = findAfter(log, "LLVM ERROR:")) {
    failure.verdict = Verdict::Crash;
    failure.message = "LLVM ERROR: " + *fatal;
  } else if (error && llvm::StringRef(*error).starts_with(
                          "Failures have been detected")) {
    failure.verdict = Verdict::Crash;
    failure.message = "the pass stopped with no diagnostic";
    failure.kind = FailureKind::Silent;
  } else if (error) {
    failure.message = *error;
  }
}

void readException(Failure &failure, llvm::StringRef adapter) {
  if (failure.verdict != Verdict::CompileError)
    return;
  readCauseFromLog(failure);
  failure.frames = findFrames(failure.log, adapter, failure.message);
  // PTX ISA, .maxntid: a block's threads share a fixed number of registers.
  if (failure.place.stage == "ptxas" &&
      llvm::Regex("Insufficient registers|Register allocation failed")
          .match(failure.message)) {
    failure.verdict = Verdict::Resources;
    failure.message =
        "a block this large has too few registers for each thread";
  }
}

} // namespace tilefuzz::harness
