// Starts and joins the lanes' threads.

#include "harness/campaign/Lanes.h"

#include "harness/workers/Interrupt.h"

#include <llvm/Support/Threading.h>

#include <condition_variable>
#include <thread>

namespace tilefuzz::harness {

bool Lanes::shouldStop() const { return failed || interrupted(); }

void Lanes::run(int count, const std::function<void(int)> &work,
                const std::function<void()> &tick) {
  std::mutex mutex;
  std::condition_variable ended;
  int running = count;
  std::exception_ptr firstError;
  auto guarded = [&](const std::function<void()> &task) {
    try {
      task();
    } catch (const Interrupted &) {
      failed = true;
    } catch (...) {
      std::unique_lock lock(mutex);
      failed = true;
      if (!firstError)
        firstError = std::current_exception();
    }
  };

  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int lane = 0; lane < count; ++lane)
    threads.emplace_back([&, lane] {
      guarded([&] { work(lane); });
      std::unique_lock lock(mutex);
      --running;
      ended.notify_one();
    });
  std::unique_lock lock(mutex);
  while (!ended.wait_for(lock, std::chrono::milliseconds(250),
                         [&] { return running == 0; })) {
    lock.unlock();
    if (tick)
      guarded(tick);
    lock.lock();
  }
  if (firstError)
    std::rethrow_exception(firstError);
}

int availableCpus() {
  return static_cast<int>(llvm::hardware_concurrency().compute_thread_count());
}

} // namespace tilefuzz::harness
