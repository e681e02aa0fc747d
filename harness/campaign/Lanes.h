// Runs one function on several threads, and stops them all when one fails.

#pragma once

#include <atomic>
#include <functional>

namespace tilefuzz::harness {

class Lanes {
public:
  /// Calls `work` once for each lane from 0 to `count` - 1, and `tick` a few
  /// times a second on this thread until all have returned. Then it throws the
  /// first exception that any of them threw, Interrupted aside.
  void run(int count, const std::function<void(int lane)> &work,
           const std::function<void()> &tick = {});

  /// Whether a lane has failed, or the user has asked to stop.
  bool shouldStop() const;

private:
  std::atomic<bool> failed = false;
};

/// The CPUs that this process may use.
int availableCpus();

} // namespace tilefuzz::harness
