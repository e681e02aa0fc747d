// Keeps the parent, checks its forks, and falls back on a plain start.

#include "harness/workers/WorkerStarter.h"

#include <fmt/format.h>

#include <sys/wait.h>
#include <unistd.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

/// A new parent has other addresses and hash seeds, on which a bug may depend,
/// and is whatever the command starts now.
static constexpr std::chrono::seconds parentLifetime(60);
static constexpr int mostFailedForks = 3;
static constexpr Limits forkLimits{
    .cpuSeconds = 10, .wallSeconds = 30, .memoryBytes = int64_t(32) << 30};

/// Only a child's id cannot pass to a stranger before it is killed.
static bool isOwnChild(pid_t pid) {
  siginfo_t status = {};
  return pid > 0 &&
         waitid(P_PID, pid, &status, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static pid_t askForFork(Worker &parent, std::array<int, 3> streams,
                        const std::map<std::string, std::string> &environment,
                        double &cpuSeconds) {
  json::Array paths;
  for (int stream : streams)
    paths.push_back(fmt::format("/proc/{}/fd/{}", getpid(), stream));
  json::Object variables;
  for (const auto &[name, value] : environment)
    variables[name] = value;
  Reply reply = parent.call(json::Object{{"type", "fork"},
                                         {"parent", getpid()},
                                         {"streams", std::move(paths)},
                                         {"environment", std::move(variables)}},
                            forkLimits);
  cpuSeconds += reply.cpuSeconds;
  auto pid = static_cast<pid_t>(reply.message.getInteger("pid").value_or(0));
  if (reply.end != Reply::End::Answered || reply.type() != "forked" ||
      !isOwnChild(pid))
    parent.fail("did not fork", reply);
  // The fork may not have got that far yet.
  setpgid(pid, pid);
  return pid;
}

WorkerStarter::Started
WorkerStarter::greet(std::unique_ptr<Worker> worker) const {
  Reply reply = worker->greet(hello);
  return {std::move(worker), std::move(reply)};
}

std::unique_ptr<Worker> WorkerStarter::fork(double &cpuSeconds) {
  std::unique_lock lock(mutex);
  if (!forks || failedForks >= mostFailedForks)
    return nullptr;
  // It is dropped if anything goes wrong.
  std::unique_ptr<Worker> warm = std::move(parent);
  auto now = std::chrono::steady_clock::now();
  if (!warm || now - parentStarted > parentLifetime) {
    Started fresh = greet(std::make_unique<Worker>(label, command));
    cpuSeconds += fresh.hello.cpuSeconds;
    warm = std::move(fresh.worker);
    parentStarted = now;
  }
  auto worker = std::make_unique<Worker>(
      label, [&](std::array<int, 3> streams, const auto &environment) {
        return askForFork(*warm, streams, environment, cpuSeconds);
      });
  parent = std::move(warm);
  return worker;
}

WorkerStarter::Started WorkerStarter::start() {
  double parentSeconds = 0;
  Started started;
  try {
    if (std::unique_ptr<Worker> forked = fork(parentSeconds)) {
      started = greet(std::move(forked));
      std::unique_lock lock(mutex);
      failedForks = 0;
    }
  } catch (const EnvironmentError &) {
    // If the adapter or the machine is broken, a plain start says how.
    std::unique_lock lock(mutex);
    parent.reset();
    ++failedForks;
  }
  if (!started.worker) {
    started = greet(std::make_unique<Worker>(label, command));
    std::unique_lock lock(mutex);
    forks = started.hello.message.getBoolean("forks") == true;
  }
  started.hello.cpuSeconds += parentSeconds;
  return started;
}

} // namespace tilefuzz::harness
