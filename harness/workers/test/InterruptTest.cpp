// Which signals ask for an orderly stop, and which end the process.

#include "harness/workers/Interrupt.h"

#include <gtest/gtest.h>

#include <csignal>
#include <thread>

namespace tilefuzz::harness {
namespace {

[[noreturn]] void signalTwice(std::chrono::milliseconds apart) {
  catchInterrupts();
  std::raise(SIGTERM);
  if (apart.count() > 0)
    std::this_thread::sleep_for(apart);
  std::raise(SIGTERM);
  std::_Exit(interrupted() ? 3 : 0);
}

TEST(Interrupts, TwoAtOnceAsTimeoutSendsThemAreOne) {
  EXPECT_EXIT(signalTwice({}), testing::ExitedWithCode(3), "");
}

TEST(Interrupts, ALaterOneEndsTheProcess) {
  EXPECT_EXIT(signalTwice(std::chrono::milliseconds(150)),
              testing::KilledBySignal(SIGTERM), "");
}

} // namespace
} // namespace tilefuzz::harness
