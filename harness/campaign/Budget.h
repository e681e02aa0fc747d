// Holds triage to its share of a campaign's time.

#pragma once

#include <mutex>

namespace tilefuzz::harness {

/// Times are seconds since the campaign began. Threads may share one.
class Budget {
public:
  /// `share` is from 0 to 1.
  Budget(double share, int lanes) : share(share), lanes(lanes) {}

  /// Whether a lane may turn to triage. If so, it must `leave` again.
  bool enter(double now);
  void leave(double now);

  /// Whether triage is so far over its share that what is under way should
  /// pause. A pause loses the minimizer's memory, so it does not come soon.
  bool isOverdrawn(double now);

private:
  double share;
  int lanes;
  std::mutex mutex;
  int busy = 0;
  /// In seconds of one lane, up to the time `settled`.
  double spent = 0;
  double settled = 0;

  /// What is left of the share so far.
  double balance(double now);
};

} // namespace tilefuzz::harness
