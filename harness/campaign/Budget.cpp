// Counts the time that lanes spend in triage.

#include "harness/campaign/Budget.h"

#include <algorithm>
#include <cmath>

namespace tilefuzz::harness {

static constexpr double mostOverdraft = 120;

Budget::Budget(double share, int lanes, std::optional<double> length)
    : share(share), lanes(lanes),
      overdraft(length ? std::min(mostOverdraft, share * lanes * *length / 4)
                       : mostOverdraft) {}

double Budget::balance(double now) {
  now = std::max(now, settled);
  spent += busy * (now - settled);
  settled = now;
  return share * lanes * now - spent;
}

bool Budget::enter(double now) {
  std::unique_lock lock(mutex);
  // More lanes at once would mostly be at work on one cause.
  bool mayEnter = balance(now) >= 0 && busy < std::ceil(share * lanes);
  busy += mayEnter;
  return mayEnter;
}

void Budget::leave(double now) {
  std::unique_lock lock(mutex);
  balance(now);
  --busy;
}

double Budget::spare(double now) {
  std::unique_lock lock(mutex);
  return balance(now);
}

bool Budget::isOverdrawn(double now) {
  std::unique_lock lock(mutex);
  return balance(now) < -overdraft;
}

} // namespace tilefuzz::harness
