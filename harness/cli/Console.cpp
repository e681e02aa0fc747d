// Writes to the terminal.

#include "harness/cli/Console.h"

#include "harness/workers/Files.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Support/Process.h>

#include <cstring>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tilefuzz::harness {

/// Losing stderr must not end a campaign.
static void tell(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

static bool isDevice(std::FILE *stream) {
  struct stat status = {};
  return fstat(fileno(stream), &status) == 0 && S_ISCHR(status.st_mode);
}

void openClosedStreams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDWR);
}

void emitResult(std::string_view contents, const std::string &path) {
  if (!path.empty() && path != "-")
    return writeOutput(path, contents);
  bool written = std::fwrite(contents.data(), 1, contents.size(), stdout) ==
                     contents.size() &&
                 std::fflush(stdout) == 0;
  // A reader such as `head` may stop early, and a terminal may hang up.
  if (!written && errno != EPIPE && !(errno == EIO && isDevice(stdout)))
    throw EnvironmentError(
        fmt::format("cannot write the result: {}", std::strerror(errno)));
}

void showNotices(const std::vector<std::string> &notices) {
  for (const std::string &notice : notices)
    tell("note: " + notice + "\n");
}

Progress::Progress() : isTerminal(llvm::sys::Process::StandardErrHasColors()) {}

Progress::~Progress() { erase(); }

void Progress::erase() const {
  if (isTerminal)
    tell("\r\x1b[K");
}

void Progress::update(std::string_view line) {
  using std::chrono::seconds;
  std::unique_lock lock(mutex);
  if (isTerminal) {
    winsize size = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    erase();
    tell(line.substr(0, size.ws_col > 1 ? size.ws_col - 1 : 79));
    return;
  }
  // The longer it runs, the rarer the lines, so that a night's log stays short.
  Clock::time_point now = Clock::now();
  if (now - lastShown <
      std::clamp<Clock::duration>((now - start) / 10, seconds(5), seconds(300)))
    return;
  lastShown = now;
  tell(fmt::format("{}\n", line));
}

void Progress::announce(std::string_view line) {
  std::unique_lock lock(mutex);
  erase();
  tell(fmt::format("{}\n", line));
}

} // namespace tilefuzz::harness
