// The worker's end of a guided campaign. Scout.h describes the exchange.

#pragma once

#include "harness/libfuzzer/Result.h"

#include <filesystem>

namespace tilefuzz::harness {

/// It ends the process when the supervisor has gone.
class Lockstep {
public:
  /// Answers `hello`.
  Lockstep();

  /// The options that leave deadlines, limits and files to the supervisor.
  std::vector<std::string> libFuzzerOptions() const;

  /// At the start of each mutation. Gives the input that the supervisor wants
  /// in its place, or else an empty one.
  std::string awaitDraw();

  /// Shows the supervisor an input, and says whether to run it.
  bool propose(std::string_view input, double generateSeconds);

  /// It is sent at the next draw, once libFuzzer has counted the features.
  void conclude(Trial trial) { concluded = std::move(trial); }

private:
  std::filesystem::path featureFolder;
  std::optional<Trial> concluded;
  /// Until an input has been proposed for it.
  std::optional<llvm::json::Object> draw;

  std::vector<int64_t> takeFeatures() const;
};

} // namespace tilefuzz::harness
