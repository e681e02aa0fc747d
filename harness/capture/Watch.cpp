// Starts the user's command, and waits for its end, its deadline or Ctrl-C.

#include "harness/capture/Watch.h"

#include "harness/workers/Interrupt.h"
#include "harness/workers/Process.h"
#include "program/Error.h"
#include "program/Limits.h"
#include "reports/Json.h"

#include <fmt/format.h>

#include <thread>

namespace fs = std::filesystem;

namespace tilefuzz::harness::capture {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

static std::string pythonPath() {
  std::string hook = fs::absolute(resourceDirectory() / "capture");
  if (!fs::exists(fs::path(hook) / "sitecustomize.py") ||
      llvm::StringRef(hook).contains(':'))
    throw EnvironmentError(fmt::format(
        "the hook must be in {}, with no ':' in that path; install tilefuzz "
        "again",
        hook));
  llvm::StringRef others = std::getenv("PYTHONPATH");
  return others.empty() ? hook : hook + ":" + others.str();
}

static llvm::json::Value settingsFor(const WatchOptions &options) {
  const Architecture &gpu = *options.arch;
  fs::path library =
      fs::absolute(binaryDirectory() / "../lib/tilefuzz/emulator.so");
  return llvm::json::Object{
      {"arch", options.arch.number()},
      {"gpu", llvm::json::Object{{"model", gpu.model.empty()
                                               ? "NVIDIA " + options.arch.name()
                                               : std::string(gpu.model)},
                                 {"multiprocessors", gpu.multiprocessors},
                                 {"resident_threads", gpu.residentThreads},
                                 {"shared_bytes", gpu.sharedKiB * 1024}}},
      {"library", library.string()},
      {"emulates", options.emulates},
      {"threads", options.threads},
      {"configs", options.configs},
      {"outlasts_failures", options.outlastsFailures},
      {"captures", options.captures},
      {"shapes", options.shapes},
      {"kernels", options.kernels},
      {"elements", program::limits::totalBufferElements}};
}

Ending watch(const WatchOptions &options, const fs::path &spool) {
  // For Python to print where it was, and to run its `finally` blocks.
  static constexpr Seconds grace{2};
  writeFile(spool / "settings", reports::render(settingsFor(options)));
  ForegroundProcess process(
      {options.command,
       {{"PYTHONPATH", pythonPath()}, {"TILEFUZZ_SPOOL", fs::absolute(spool)}}},
      options.keepStdoutClean);
  Clock::time_point start = Clock::now();
  Seconds deadline{options.seconds.value_or(INFINITY)};
  bool wasInterrupted = false;
  std::optional<harness::Ending> ending;
  while (!ending && Clock::now() - start < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ending = process.ending();
    // A compiler that hangs ignores Ctrl-C, so the user may press it again.
    if (takeInterrupt()) {
      wasInterrupted = true;
      deadline = std::min<Seconds>(deadline, Clock::now() - start + grace);
    }
  }
  if (ending && !wasInterrupted)
    return {ending->text, ending->exitStatus == 0};
  process.killAll();
  return {wasInterrupted ? "an interrupt" : "a timeout", false, true};
}

} // namespace tilefuzz::harness::capture
