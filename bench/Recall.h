// How much CPU time a campaign takes to find the causes of given cases.
//
// The campaign may be another build's, whose records hold other evidence. So
// only the reproducers in its folder are read, and this build judges them.

#pragma once

#include "harness/run/Rig.h"
#include "harness/triage/Exemplar.h"

#include <filesystem>

namespace tilefuzz::bench {

/// The bugs that some cases show on a rig. Cases that triage takes for one bug
/// are one cause.
class Causes {
public:
  /// Adds the case's cause unless it passes, and says whether it fails.
  bool add(harness::Rig &rig, const std::string &name,
           const program::Program &program);

  /// Those of each cause's cases, joined by ` = `.
  const std::vector<std::string> &names() const { return labels; }

  /// The index of the cause that `program` fails by, as a campaign would decide
  /// if these were its known findings.
  std::optional<size_t> of(harness::Rig &rig,
                           const program::Program &program) const;

private:
  std::vector<std::string> labels;
  std::vector<std::shared_ptr<const harness::Exemplar>> exemplars;

  std::optional<size_t> sameAs(const harness::Exemplar &exemplar) const;
};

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

/// By cause, the CPU seconds until the campaign in `home` first showed it.
/// Infinite if it never did.
std::vector<double> timesToFind(harness::Rig &rig, const Causes &causes,
                                const std::filesystem::path &home);

/// The middle one, or the greater of two. There must be any.
double medianOf(std::vector<double> times);

} // namespace tilefuzz::bench
