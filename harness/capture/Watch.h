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
  /// The GPU's, real or emulated.
  Arch arch;
  bool emulates = false;
  /// For one launch on the emulator.
  int threads = 1;
  /// The most configurations for an autotuner to try. Zero for all.
  int configs = 0;
  /// Whether an autotuner goes on after a configuration that fails.
  bool outlastsFailures = false;

  bool captures = false;
  /// The most launches to save of one compiled kernel.
  int shapes = 0;
  /// Globs for the names of the kernels to save. Empty for all.
  std::vector<std::string> kernels;
  /// Sends its stdout to stderr.
  bool keepStdoutClean = false;
};

struct Ending {
  /// "exit status 0", "SIGSEGV", "a timeout" or "an interrupt".
  std::string text;
  bool isSuccess = false;
  /// By the deadline or by Ctrl-C.
  bool wasStopped = false;
};

/// Fills `spool`, and says how the command ended. Ctrl-C ends the command and
/// not the caller. Throws EnvironmentError.
Ending watch(const WatchOptions &options, const std::filesystem::path &spool);

} // namespace tilefuzz::harness::capture
