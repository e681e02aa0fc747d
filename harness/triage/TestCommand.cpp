// Runs a shell command on a program, in a process group of its own.

#include "harness/triage/TestCommand.h"

#include "harness/workers/Interrupt.h"
#include "harness/workers/Process.h"
#include "program/Text.h"

#include <thread>

namespace tilefuzz::harness {

bool passesTest(const std::string &command, const program::Program &program,
                double seconds) {
  using Clock = std::chrono::steady_clock;
  ScratchDirectory scratch;
  std::filesystem::path file = scratch.path() / "case.tile";
  writeFile(file, print(program));
  bool namesFile = llvm::StringRef(command).contains("$1") ||
                   llvm::StringRef(command).contains("${1");
  std::string script = "exec </dev/null >/dev/null 2>&1; " + command +
                       (namesFile ? "" : " \"$1\"");
  Process shell({{"/bin/sh", "-c", script, "sh", file}});
  auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  while (!shell.ending() && Clock::now() < deadline) {
    if (interrupted())
      throw Interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return shell.ending().value_or(Ending()).exitStatus == 0;
}

} // namespace tilefuzz::harness
