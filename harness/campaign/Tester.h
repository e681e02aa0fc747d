// What a campaign does with one program. When, and for how long, is the
// campaign's business.

#pragma once

#include "harness/campaign/Campaign.h"
#include "harness/campaign/SteeredDraws.h"
#include "harness/campaign/Tally.h"
#include "harness/store/Intake.h"

#include <deque>

namespace tilefuzz::harness {

/// The rigs of one thread: for each target, one for each architecture.
struct Lane {
  std::vector<Rig> targets;
  std::vector<Rig> baselines;

  /// Null without one.
  Rig *baselineOf(size_t target) {
    return baselines.empty() ? nullptr : &baselines[target % baselines.size()];
  }
};

/// All lanes share one.
struct Tester {
  const CampaignOptions &options;
  size_t archs;
  /// One for each rig of a lane.
  std::deque<Intake> &triages;
  Feedback &feedback;
  ProgramSource &source;
  SteeredDraws &draws;
  Tally &tally;
  /// In seconds, since the run began.
  std::function<double()> elapsed;

  /// Draws the run's program number `index`, on the lane with that `number`.
  void tryProgram(Lane &lane, int number, int64_t index);
  /// For a program that the run was given, and does not count among its own.
  void tryProbe(Lane &lane, const Draw &draw);
  /// Counts the CPU time of `task`, here and in the rig's workers, as triage.
  void asTriage(const Rig &rig, llvm::function_ref<void()> task);

private:
  std::vector<std::shared_ptr<const Exemplar>>
  hangsToAvoid(size_t target, const program::Program &program) const;
  Trial tryOn(Lane &lane, size_t target, const Draw &draw,
              bool isCounted = false);
  bool isSettledBy(Rig &baseline, Lane &lane, size_t target,
                   const FailingCase &tried);
  std::string settle(Lane &lane, size_t target, FailingCase &tried,
                     const std::string &seed);
};

} // namespace tilefuzz::harness
