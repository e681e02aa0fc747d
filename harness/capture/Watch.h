// Runs the user's command with the hook in every Python beneath it.

#pragma once

#include "harness/run/Architecture.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tilefuzz::harness::capture {

struct WatchOptions {
  std::vector<std::string> command;
  /// Of wall time.
  std::optional<double> seconds;
  /// For a machine with no GPU.
  Arch arch;
  /// The most launches to save of one compiled kernel.
  int shapes = 0;
  /// Sends its stdout to stderr.
  bool keepStdoutClean = false;
};

struct Ending {
  /// "exit status 0", "SIGSEGV", "a timeout" or "an interrupt".
  std::string text;
  bool isSuccess = false;
};

/// Fills `spool`, and says how the command ended. Ctrl-C ends the command and
/// not the caller. Throws EnvironmentError.
Ending watch(const WatchOptions &options, const std::filesystem::path &spool);

} // namespace tilefuzz::harness::capture
