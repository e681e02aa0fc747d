// Child processes: workers, which cannot outlive their owner, and the user's.

#pragma once

#include "harness/workers/Files.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <sys/types.h>
#include <utility>
#include <vector>

namespace tilefuzz::harness {

struct Command {
  /// The first is the program, searched for on PATH.
  std::vector<std::string> arguments;
  /// Added to the inherited environment.
  std::map<std::string, std::string> environment;
};

/// The environment in which glibc takes a heap's memory in huge pages, and
/// keeps it. A compiler that faults it in anew for each kernel loses a tenth of
/// its time to that.
std::map<std::string, std::string> warmHeap();

/// An open file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor();

  /// Negative when closed, which `poll` skips.
  int get() const { return number; }
  bool isOpen() const { return number >= 0; }

private:
  int number;
};

/// Starts a child with these as its stdin, stdout and stderr, and leaves it to
/// the caller. A stream that is negative becomes /dev/null. Throws
/// EnvironmentError.
pid_t spawn(Command command, std::array<int, 3> streams,
            bool startsGroup = true);

struct Ending {
  /// Absent if a signal ended the process.
  std::optional<int> exitStatus;
  /// Such as "exit status 1" or "SIGSEGV".
  std::string text;
};

/// What a whole process group has used.
struct Usage {
  double cpuSeconds = 0;
  int64_t residentBytes = 0;
};

/// The CPU time of this process's children that have ended, and of their
/// descendants.
double waitedSeconds();

/// The child's TMPDIR is a folder of its own. Destruction kills the group and
/// removes that folder. So does the death of this process, by any signal: a
/// shell waits beside the child for a pipe from here to close.
class Process {
public:
  /// Throws EnvironmentError when the program cannot be started.
  explicit Process(const Command &command);
  /// Gives a new child of this process, as `spawn` does for these streams and
  /// these further variables.
  using Starter = std::function<pid_t(
      std::array<int, 3> streams,
      const std::map<std::string, std::string> &environment)>;
  explicit Process(const Starter &start);
  ~Process();

  /// Non-blocking pipes to the child's stdin and from its stdout and stderr.
  Descriptor input, output, errors;

  /// Nothing while the child runs.
  std::optional<Ending> ending() const;

  /// Covers the members of the group that the last `findMembers` saw, and the
  /// children that they have waited for.
  Usage usage() const;
  /// Reads all of /proc, so it is too slow to call for every request.
  void findMembers();

private:
  ScratchDirectory scratch;
  Descriptor lifeline;
  pid_t child = 0;
  pid_t keeper = 0;
  std::vector<pid_t> members;

  void killAll();
};

/// A command of the user's. It shares this process's terminal, streams and
/// group, so that it reads input and gets Ctrl-C as it would by itself.
class ForegroundProcess {
public:
  /// Throws EnvironmentError when the program cannot be started.
  ForegroundProcess(Command command, bool stdoutToStderr);
  ~ForegroundProcess();

  /// As for Process.
  std::optional<Ending> ending() const;
  /// With the descendants that have kept its environment.
  void killAll();

private:
  /// Its path marks the descendants.
  ScratchDirectory token;
  pid_t child = 0;
};

} // namespace tilefuzz::harness
