// Hands out blocks to threads, and sets aside those that wait for others.

#include "emulator/machine/Grid.h"

#include "emulator/machine/Block.h"

#include <future>

namespace tilefuzz::emulator {
namespace {

/// A launch that is over sooner does not repay the start of a thread.
constexpr uint64_t stepsBeforeThreads = 20'000;

class Grid {
public:
  Grid(Launch &launch, bool isSerial)
      : launch(launch), end(uint64_t{launch.call.grid[0]} *
                            launch.call.grid[1] * launch.call.grid[2]),
        threads(isSerial ? 1
                         : std::min<uint64_t>(launch.options.threads, end)) {}

  std::optional<Stop> run() {
    work(/*isFirst=*/true);
    for (std::future<void> &helper : helpers) {
      while (helper.wait_for(std::chrono::milliseconds(20)) !=
             std::future_status::ready)
        checkInterrupt();
      helper.get();
    }
    return stop;
  }

private:
  using Blocks = std::deque<std::unique_ptr<Block>>;

  static std::unique_ptr<Block> takeFirst(Blocks &blocks) {
    std::unique_ptr<Block> first = std::move(blocks.front());
    blocks.pop_front();
    return first;
  }

  void work(bool isFirst) {
    uint64_t changes = 0;
    Blocks waiting, spare;
    size_t stuck = 0;
    while (true) {
      uint64_t index =
          waiting.size() < launch.options.residentBlocks ? next++ : end.load();
      bool isNew = index < end;
      if (!isNew && waiting.empty())
        return;
      if (isNew && spare.empty())
        spare.push_back(std::make_unique<Block>(launch, changes));
      std::unique_ptr<Block> block = takeFirst(isNew ? spare : waiting);
      if (isNew)
        block->start(index);

      Block::State state = advance(*block, isFirst);
      stuck = state == Block::State::Stuck ? stuck + 1 : 0;
      if (state == Block::State::Ended) {
        collect(*block);
        spare.push_back(std::move(block));
        continue;
      }
      waiting.push_back(std::move(block));
      if (!isNew && stuck >= waiting.size())
        stopAt(0, deadlockOf(waiting));
    }
  }

  /// Until the block ends or waits. It ends when an earlier one has stopped.
  Block::State advance(Block &block, bool isFirst) {
    Block::State state = Block::State::Busy;
    try {
      while (state == Block::State::Busy && block.index() < end) {
        state = block.resume();
        if (isFirst) {
          checkInterrupt();
          startHelpers();
        }
      }
    } catch (const Stop &own) {
      stopAt(block.index(), own);
    }
    // A block that waits for one that has stopped would wait for ever.
    return block.index() >= end || (hasStopped && state != Block::State::Busy)
               ? Block::State::Ended
               : state;
  }

  Stop deadlockOf(const Blocks &waiting) const {
    const Block &first = **std::ranges::min_element(waiting, {}, &Block::index);
    std::string others =
        waiting.size() == 1
            ? ""
            : fmt::format(" and {} other blocks", waiting.size() - 1);
    if (next < end)
      others += ", which fill the device";
    return first.stopAll(
        Outcome::Status::Deadlock,
        fmt::format("deadlock: nothing will end the loop of {}{}",
                    describeBlock(first.index(), launch.call.grid), others));
  }

  void startHelpers() {
    if (threads < 2 || !helpers.empty() || launch.steps < stepsBeforeThreads)
      return;
    launch.memory.expectThreads();
    helpers.reserve(threads - 1);
    for (uint64_t each = 1; each < threads; ++each)
      helpers.push_back(
          std::async(std::launch::async, [this] { work(/*isFirst=*/false); }));
  }

  void checkInterrupt() {
    if (isInterrupted || !launch.options.isInterrupted ||
        !launch.options.isInterrupted())
      return;
    std::unique_lock guard(mutex);
    isInterrupted = hasStopped = true;
    end = 0;
    stop = Stop(Outcome::Status::Interrupted, "interrupted");
  }

  /// The blocks before `index` go on, since one of them may stop too.
  void stopAt(uint64_t index, const Stop &why) {
    std::unique_lock guard(mutex);
    if (index >= end)
      return;
    hasStopped = true;
    end = index;
    stop = why;
  }

  void collect(Block &block) {
    Observations own = block.takeObservations();
    std::unique_lock guard(mutex);
    Observations &all = launch.seen;
    if (all.alternatives.size() < maxAlternatives)
      all.alternatives.merge(own.alternatives);
    else
      block.races.stopNoting();
    all.unwritten.merge(own.unwritten);
    all.substitutions.merge(own.substitutions);
    all.printed.merge(own.printed);
  }

  Launch &launch;
  std::atomic<uint64_t> next = 0;
  /// No block from this one on need run.
  std::atomic<uint64_t> end;
  std::atomic<bool> hasStopped = false;
  const uint64_t threads;
  bool isInterrupted = false;
  std::mutex mutex;
  std::optional<Stop> stop;
  /// Last, so that they end before the rest is destroyed.
  std::vector<std::future<void>> helpers;
};

} // namespace

std::optional<Stop> runGrid(Launch &launch, bool isSerial) {
  return Grid(launch, isSerial).run();
}

} // namespace tilefuzz::emulator
