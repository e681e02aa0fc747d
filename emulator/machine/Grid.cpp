// Hands out clusters to threads, and sets aside those that wait for others.

#include "emulator/machine/Grid.h"

#include "emulator/machine/Cluster.h"

#include <future>

namespace tilefuzz::emulator {
namespace {

/// A launch that is over sooner does not repay the start of a thread.
constexpr uint64_t stepsBeforeThreads = 20'000;

class Grid {
public:
  Grid(Launch &launch, bool isSerial)
      : launch(launch),
        end(uint64_t{launch.call.grid[0]} * launch.call.grid[1] *
            launch.call.grid[2] / launch.artifact.cluster),
        threads(isSerial ? 1
                         : std::min<uint64_t>(launch.options.threads, end)) {}

  std::optional<Stop> run() {
    launch.cancelCluster = [this] { return cancelLast(); };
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
  using Clusters = std::deque<std::unique_ptr<Cluster>>;

  static std::unique_ptr<Cluster> takeFirst(Clusters &clusters) {
    std::unique_ptr<Cluster> first = std::move(clusters.front());
    clusters.pop_front();
    return first;
  }

  void work(bool isFirst) {
    uint64_t changes = 0;
    Clusters waiting, spare;
    size_t stuck = 0;
    while (true) {
      uint64_t index = waiting.size() * launch.artifact.cluster <
                               launch.options.residentBlocks
                           ? next++
                           : end.load();
      bool isNew = index < end;
      if (!isNew && waiting.empty())
        return;
      if (isNew && spare.empty())
        spare.push_back(std::make_unique<Cluster>(launch, changes));
      std::unique_ptr<Cluster> cluster = takeFirst(isNew ? spare : waiting);
      if (isNew)
        cluster->start(index);

      Cluster::State state = advance(*cluster, isFirst);
      stuck = state == Cluster::State::Stuck ? stuck + 1 : 0;
      if (state == Cluster::State::Ended) {
        collect(*cluster);
        spare.push_back(std::move(cluster));
        continue;
      }
      waiting.push_back(std::move(cluster));
      if (!isNew && stuck >= waiting.size())
        stopAt(0, deadlockOf(waiting));
    }
  }

  /// Until the cluster ends or waits. It ends when an earlier one has stopped.
  Cluster::State advance(Cluster &cluster, bool isFirst) {
    Cluster::State state = Cluster::State::Busy;
    try {
      while (state == Cluster::State::Busy && cluster.index() < end) {
        state = cluster.resume();
        if (isFirst) {
          checkInterrupt();
          startHelpers();
        }
      }
    } catch (const Stop &own) {
      stopAt(cluster.index(), own);
    }
    // A cluster that waits for one that has stopped would wait for ever.
    return cluster.index() >= end ||
                   (hasStopped && state != Cluster::State::Busy)
               ? Cluster::State::Ended
               : state;
  }

  /// A busy GPU may start only a few, so a small grid takes this path too.
  std::optional<uint64_t> cancelLast() {
    constexpr uint64_t startedAtOnce = 2;
    if (hasStopped || end <= std::max(next.load(), startedAtOnce))
      return std::nullopt;
    return --end;
  }

  Stop deadlockOf(const Clusters &waiting) const {
    const Cluster &first =
        **std::ranges::min_element(waiting, {}, &Cluster::index);
    std::string others =
        waiting.size() == 1
            ? ""
            : fmt::format(" and {} other blocks",
                          (waiting.size() - 1) * launch.artifact.cluster);
    if (next < end)
      others += ", which fill the device";
    return first.stopAll(
        Outcome::Status::Deadlock,
        fmt::format("deadlock: nothing will end the loop of {}{}",
                    launch.describeCluster(first.index()), others));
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

  /// The clusters before `index` go on, since one of them may stop too.
  void stopAt(uint64_t index, const Stop &why) {
    std::unique_lock guard(mutex);
    if (index >= end)
      return;
    hasStopped = true;
    end = index;
    stop = why;
  }

  void collect(Cluster &cluster) {
    Observations own = cluster.takeObservations();
    std::unique_lock guard(mutex);
    Observations &all = launch.seen;
    if (all.alternatives.size() < maxAlternatives)
      all.alternatives.merge(own.alternatives);
    else
      cluster.timeline.stopNoting();
    all.unwritten.merge(own.unwritten);
    all.substitutions.merge(own.substitutions);
    all.breaches.merge(own.breaches);
    all.printed.merge(own.printed);
  }

  Launch &launch;
  std::atomic<uint64_t> next = 0;
  /// No cluster from this one on need run.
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
