// The signal handler behind `interrupted`.

#include "harness/workers/Interrupt.h"

#include <atomic>
#include <csignal>

namespace tilefuzz::harness {

static std::atomic<bool> signalled = false;

void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A terminal that closes may send two, and `nohup` asks for none.
  struct sigaction before = {};
  sigaction(SIGHUP, nullptr, &before);
  action.sa_flags = SA_RESTART;
  if (before.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
}

bool interrupted() { return signalled; }

bool takeInterrupt() {
  if (!signalled.exchange(false))
    return false;
  catchInterrupts();
  return true;
}

} // namespace tilefuzz::harness
