// The supervisor's end of the worker protocol.
//
// Whatever can crash, hang or corrupt memory runs in a worker: compilers, the
// emulator, the CUDA driver. A worker is started once and then serves many
// requests, each a line of JSON answered by a line of JSON:
//
//   -> {"type": "compile", "source": "tile 1 ..."}
//   <- {"type": "stage", "stage": "lower", "pass": "insert-barriers"}
//   <- {"type": "stage", "stage": "llvm"}
//   <- {"type": "artifact", ...}
//
// The `stage` lines are sent before the work that they name. So when no answer
// comes, the last one says where the worker died or hung, without a debugger or
// any help from a process that is past helping.
//
// Two kinds of failure are kept apart. A death, or an overrun of a limit, may
// be the bug that we are looking for, and is a value in the Reply. A line that
// is not protocol, or an `error` message, means that the adapter or the machine
// is broken, and is thrown as an EnvironmentError.
//
// Lines of JSON let an adapter be a short script in any language. But base64
// and its parsing take longer than a launch, and all lanes queue for one GPU.
// So between the supervisor and `tilefuzz-device`, a line with `"attached": N`
// is followed by N raw bytes.

#pragma once

#include "harness/workers/Process.h"
#include "program/Error.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::harness {

inline constexpr int protocolVersion = 1;

/// For one request, over the worker's whole process group.
struct Limits {
  double cpuSeconds = 60;
  /// Catches a worker that waits and uses no CPU.
  double wallSeconds = 600;
  int64_t memoryBytes = int64_t(4) << 30;
};

/// Where a worker last said that it was.
struct Place {
  std::string stage;
  std::string pass;

  /// `stage/pass`, or `stage` alone.
  std::string str() const { return pass.empty() ? stage : stage + "/" + pass; }
  bool operator==(const Place &) const = default;
};

struct Reply {
  enum class End { Answered, Died, OverTime, OverMemory };
  End end = End::Answered;
  llvm::json::Object message;
  std::string attachment;
  /// Without an answer, what happened: "SIGSEGV", "over 10 s of CPU time".
  std::string cause;
  /// Of a worker that ended of its own accord.
  std::optional<int> exitStatus;
  Place place;
  /// The start and the end of what it wrote to stderr during the request.
  std::string log;
  double cpuSeconds = 0;

  std::string type() const { return text("type"); }
  /// A string field of the message, or empty.
  std::string text(llvm::StringRef field) const {
    return message.getString(field).value_or("").str();
  }
};

class Worker {
public:
  /// `label` names the worker in errors, as in "the triton adapter".
  Worker(std::string label, const Command &command);
  Worker(std::string label, const Process::Starter &start);

  /// Sends the protocol's `hello` with these further fields, and gives the
  /// answer. Anything but a `hello` of our version is an EnvironmentError.
  Reply greet(llvm::json::Object fields);

  /// After anything but an answer, the worker must be discarded. Throws
  /// EnvironmentError and Interrupted. Only the answer to a request with an
  /// attachment may have one.
  Reply call(llvm::json::Object request, const Limits &limits,
             std::optional<std::string_view> attachment = std::nullopt);

  /// So that a large message passes without waiting for its reader. A user's
  /// pipes share a quota, so it is for few workers.
  void widenPipes();

  /// Throws an EnvironmentError that names the worker and quotes its log.
  [[noreturn]] void fail(std::string_view problem, const Reply &reply,
                         EnvironmentError::Cause cause = {}) const;

private:
  class Exchange;

  std::string label;
  Process process;
  /// What has been read of stdout beyond the last whole line.
  std::string unread;
};

} // namespace tilefuzz::harness
