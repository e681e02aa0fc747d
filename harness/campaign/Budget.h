// Holds triage to its share of a campaign's time.

#pragma once

#include <mutex>
#include <optional>

namespace tilefuzz::harness {

/// Times are seconds since the campaign began. Threads may share one.
class Budget {
public:
  /// `share` is from 0 to 1. `length` is the campaign's, where that is known.
  Budget(double share, int lanes, std::optional<double> length = std::nullopt);

  /// Whether a lane may turn to triage. If so, it must `leave` again.
  bool enter(double now);
  void leave(double now);

  /// The seconds of one lane that triage has left of its share so far.
  double spare(double now);

  /// Whether triage is so far over its share that what is under way should
  /// pause. A pause loses the minimizer's memory, so it does not come soon.
  bool isOverdrawn(double now);

private:
  double share;
  int lanes;
  double overdraft;
  std::mutex mutex;
  int busy = 0;
  /// In seconds of one lane, up to the time `settled`.
  double spent = 0;
  double settled = 0;

  /// What is left of the share so far.
  double balance(double now);
};

} // namespace tilefuzz::harness
