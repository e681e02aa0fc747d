// The signal handler behind `interrupted`.

#include "harness/workers/Interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace tilefuzz::harness {

using Clock = std::chrono::steady_clock;

/// When the first signal came. Zero if none has.
static std::atomic<Clock::duration> signalledAt = Clock::duration::zero();

/// `timeout` signals both the process and its group, and a terminal that closes
/// may send two as well. Those are one request.
static void onSignal(int number) {
  Clock::duration now = Clock::now().time_since_epoch();
  Clock::duration first = Clock::duration::zero();
  if (signalledAt.compare_exchange_strong(first, now) || number == SIGHUP ||
      now - first < std::chrono::milliseconds(100))
    return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // `nohup` asks for none.
  struct sigaction before = {};
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
}

bool interrupted() { return signalledAt.load() != Clock::duration::zero(); }

bool takeInterrupt() {
  return signalledAt.exchange(Clock::duration::zero()) !=
         Clock::duration::zero();
}

} // namespace tilefuzz::harness
