// Watches how much memory the descendants of this process hold.

#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

namespace tilefuzz::bench {

/// Looks twice a second, so it can miss a process that is brief.
class PeakMemory {
public:
  PeakMemory();

  /// By the name of a program, the most that one process of it has had
  /// resident, in MB.
  std::map<std::string, int64_t> megabytes() const;

private:
  mutable std::mutex mutex;
  std::map<std::string, int64_t> peaks;
  /// Not read again, since the watching counts as bookkeeping.
  std::set<int> strangers;
  std::jthread watcher;

  void look();
};

} // namespace tilefuzz::bench
