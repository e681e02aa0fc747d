// How much CPU time a campaign takes to find the catalogued causes.
//
// The campaign may be another build's, whose records hold other evidence. So
// only the reproducers in its folder are read, and this build labels them.

#pragma once

#include "harness/store/Upstream.h"

#include <filesystem>

namespace tilefuzz::bench {

struct WatchedCampaign {
  /// A `tilefuzz`, and what follows `fuzz`.
  std::filesystem::path binary;
  std::vector<std::string> options;
  /// In CPU seconds, of it and all its workers.
  double budget = 0;
  /// Gets its `campaign/`, its `log.txt`, and in `seen/` each text that a
  /// finding's reproducer has had, under the time when it first had it.
  std::filesystem::path home;
};

/// Runs it, or the rest of what `home` has begun. Throws EnvironmentError if it
/// ends by itself, and InputError if `home` has another.
void watch(const WatchedCampaign &campaign);

struct Recall {
  /// By cause, the CPU seconds until the campaign first showed it.
  std::map<std::string, double> times;
  /// The files in `seen/` that fail by none of the causes.
  std::vector<std::filesystem::path> unlabelled;
};

/// Of the campaign in `home`, in its first `budget` CPU seconds.
Recall recallOf(harness::Rig &rig, harness::UpstreamCauses &causes,
                const std::filesystem::path &home, double budget);

/// The middle one, or the greater of two. There must be any.
double medianOf(std::vector<double> times);

} // namespace tilefuzz::bench
