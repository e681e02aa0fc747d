// Starts workers, where it can by forking one that is warm and unused.

#pragma once

#include "harness/workers/Worker.h"

#include <chrono>
#include <mutex>

namespace tilefuzz::harness {

/// Once a worker has said that it `forks`, the next is kept as a parent, which
/// gets no request but `hello` and `fork`. A fork is a child of this process,
/// with its own group, mark, folder and pipes, so it is contained like any
/// other worker, and may outlive its parent. Threads may share one.
class WorkerStarter {
public:
  /// `hello` is as for `Worker::greet`.
  WorkerStarter(std::string label, Command command, llvm::json::Object hello)
      : label(std::move(label)), command(std::move(command)),
        hello(std::move(hello)) {}

  struct Started {
    std::unique_ptr<Worker> worker;
    /// Its CPU time includes what a parent spent on it.
    Reply hello;
  };
  /// Throws EnvironmentError and Interrupted.
  Started start();

private:
  std::string label;
  Command command;
  llvm::json::Object hello;

  std::mutex mutex;
  bool forks = false;
  /// In a row.
  int failedForks = 0;
  std::unique_ptr<Worker> parent;
  std::chrono::steady_clock::time_point parentStarted;

  Started greet(std::unique_ptr<Worker> worker) const;
  /// Null where workers are not forked.
  std::unique_ptr<Worker> fork(double &cpuSeconds);
};

} // namespace tilefuzz::harness
