// Results on stdout; notices and a live line of progress on stderr.

#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

namespace tilefuzz::harness {

/// Puts /dev/null in the place of a standard stream that is closed. Otherwise
/// the next file to be opened would take that place.
void openClosedStreams();

/// Writes to the file `path`, or to stdout when that is empty or `-`. Throws
/// EnvironmentError.
void emitResult(std::string_view contents, const std::string &path = {});

void showNotices(const std::vector<std::string> &notices);

/// On a terminal, one line that is redrawn. In a log, a new line now and then.
/// Threads may share one.
class Progress {
public:
  Progress();
  ~Progress();

  void update(std::string_view line);
  /// A line that stays.
  void announce(std::string_view line);

private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex;
  bool isTerminal;
  Clock::time_point start = Clock::now();
  Clock::time_point lastShown = start;

  void erase() const;
};

} // namespace tilefuzz::harness
