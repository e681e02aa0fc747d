// Reads each descendant's high-water mark from /proc.

#include "bench/speed/PeakMemory.h"

#include "harness/workers/Files.h"

#include <llvm/ADT/StringExtras.h>

#include <fstream>
#include <unistd.h>

namespace tilefuzz::bench {
namespace {

struct Status {
  std::string name;
  pid_t parent = 0;
  int64_t peakKibibytes = 0;
};

Status statusOf(const std::filesystem::path &folder) {
  Status status;
  std::ifstream file(folder / "status");
  for (std::string line; std::getline(file, line);) {
    auto [key, rest] = llvm::StringRef(line).split(':');
    llvm::StringRef value = rest.trim();
    int64_t kibibytes = 0;
    if (key == "Name")
      status.name = value;
    else if (key == "PPid")
      value.getAsInteger(10, status.parent);
    // Some sandboxes keep no high-water mark.
    else if ((key == "VmHWM" || key == "VmRSS") &&
             !value.consumeInteger(10, kibibytes))
      status.peakKibibytes = std::max(status.peakKibibytes, kibibytes);
  }
  return status;
}

} // namespace

PeakMemory::PeakMemory()
    : watcher([this](const std::stop_token &stop) {
        while (!stop.stop_requested()) {
          std::this_thread::sleep_for(std::chrono::milliseconds(500));
          look();
        }
      }) {}

void PeakMemory::look() {
  std::map<pid_t, Status> all;
  for (const std::filesystem::path &folder : harness::listDirectory("/proc"))
    if (pid_t pid = 0; llvm::to_integer(folder.filename().string(), pid, 10) &&
                       !strangers.contains(pid))
      all[pid] = statusOf(folder);
  std::unique_lock lock(mutex);
  for (const auto &[pid, status] : all) {
    pid_t ancestor = status.parent;
    while (ancestor != getpid() && all.contains(ancestor))
      ancestor = all[ancestor].parent;
    if (ancestor != getpid())
      strangers.insert(pid);
    else if (status.name != "sh")
      peaks[status.name] =
          std::max(peaks[status.name], status.peakKibibytes * 1024 / 1'000'000);
  }
}

std::map<std::string, int64_t> PeakMemory::megabytes() const {
  std::unique_lock lock(mutex);
  return peaks;
}

} // namespace tilefuzz::bench
