// The rules by which a run is clean.

#include "reports/Judgement.h"

#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace tilefuzz::reports {

using program::Verdict;
using Status = Outcome::Status;
using End = Campaign::End;
using Runs = llvm::ArrayRef<const Campaign *>;

static bool isUnjudged(Verdict verdict) {
  return verdict != Verdict::Pass && !isFinding(verdict);
}

static void addPasses(Outcome &outcome, Mode mode, int64_t count) {
  if (mode == Mode::Unrun)
    outcome.addUnchecked(neverRun, count);
  else
    (mode == Mode::CompileOnly ? outcome.compiled : outcome.passed) += count;
}

static void addPrograms(Outcome &outcome, const Campaign &run) {
  for (auto [verdict, count] : run.verdicts) {
    if (verdict == Verdict::Pass) {
      addPasses(outcome, run.setup.mode(), count);
    } else if (isFinding(verdict)) {
      outcome.failed += count;
    } else {
      for (const auto &[reason, share] : run.reasons)
        if (reason.starts_with(name(verdict))) {
          outcome.addUnchecked(reason, share);
          count -= share;
        }
      if (count > 0)
        outcome.addUnchecked(std::string(name(verdict)), count);
    }
  }
}

static void judgeEnd(Outcome &outcome, Runs runs) {
  End end = runs.back()->end;
  for (const Campaign *run : llvm::reverse(runs))
    if (run->drawsPrograms) {
      end = std::max(end, run->end);
      break;
    }
  if (end == End::Stopped)
    outcome.addProblem(Status::Incomplete,
                       "The run was stopped by a signal before its end.");
  else if (end == End::Unfinished)
    outcome.addProblem(Status::Incomplete,
                       "The run has not finished: it is still going, was "
                       "killed, or met an error.");
  else if (end == End::Missing)
    outcome.addProblem(Status::Incomplete, "It did not run.");
}

static void add(Outcome &outcome, const Reach &reach) {
  outcome.passed += reach.passed;
  outcome.failed += reach.failed;
  for (const auto &[reason, count] : reach.unchecked)
    outcome.addUnchecked(reason, count);
}

/// What `counts` lack, if anything. `where` is empty, or starts with a space.
static std::string lackOf(const Outcome &counts, std::string_view where) {
  if (counts.passed + counts.compiled == 0)
    return fmt::format("No program passed{}.", where);
  if (2 * counts.unchecked > counts.total())
    return fmt::format("Most programs were not checked{}: {} of {}.", where,
                       counts.unchecked, counts.total());
  return "";
}

/// Of a run, with those that it resumes and those that finish its triage.
static Outcome judgeReach(Runs runs) {
  Outcome outcome;
  // A run without programs has only these to show.
  Outcome replayedAlone;
  std::map<std::string, Outcome> otherTargets;
  std::map<std::string, Outcome> archs;
  std::map<std::string, int64_t> reachedInFocus;
  for (const Campaign *run : runs) {
    addPrograms(outcome, *run);
    for (const ArchShare &share : run->archs)
      if (run->drawsPrograms)
        add(archs[" on " + oneLine(share.setup.arch)], share.reach);
    for (const LineCoverage::Focus &focus : run->coverage.foci)
      reachedInFocus[focus.name] += focus.programs;
    if (!run->drawsPrograms)
      add(replayedAlone, run->replayed);
    for (const auto &[target, reach] : run->otherTargets)
      add(otherTargets[" on " + oneLine(target)], reach);
  }
  judgeEnd(outcome, runs);
  auto lack = [&](std::string sentence) {
    if (!sentence.empty())
      outcome.addProblem(Status::Incomplete, std::move(sentence));
  };
  if (outcome.total() > 0)
    lack(lackOf(outcome, ""));
  else if (2 * replayedAlone.unchecked > replayedAlone.total())
    lack("Most of the saved reproducers and given cases were not checked.");
  else if (replayedAlone.total() == 0 && outcome.isClean())
    lack("No program was tried.");
  if (outcome.total() == 0)
    outcome.failed = runs.back()->replayed.failed;

  for (const auto &[where, counts] : archs)
    if (outcome.total() > 0)
      lack(lackOf(counts, where));
  for (const auto &[focus, reached] : reachedInFocus)
    if (reached == 0)
      lack(fmt::format("No program that passed reached {}.", oneLine(focus)));
  for (const auto &[where, counts] : otherTargets) {
    lack(lackOf(counts, where));
    for (const auto &[reason, count] : counts.reasons)
      outcome.addUnchecked(fmt::format("{},{}", reason, where), count);
  }
  for (const auto &[reason, count] : runs.back()->replayed.unchecked)
    outcome.addUnchecked(reason + ", in a saved reproducer or a given case",
                         count);
  return outcome;
}

/// The failures that are no findings.
static void judgeFailures(Outcome &outcome, Runs runs) {
  auto fail = [&](std::string sentence) {
    outcome.addProblem(Status::Failed, std::move(sentence));
  };
  std::map<std::string, int64_t> unconfirmed;
  for (const Campaign *run : runs) {
    for (const auto &[feature, reason] : run->lostCapabilities)
      fail(fmt::format("The target has lost {}: {} (deleting capabilities.json "
                       "forgets what earlier runs had)",
                       feature, oneLine(reason)));
    for (const auto &[failure, count] : run->unconfirmed)
      unconfirmed[failure] += count;
  }
  for (const auto &[failure, count] : unconfirmed)
    fail(fmt::format(
        "{} that did not reproduce in a fresh worker, kept in unconfirmed/: {}",
        counted(count, "failure"), oneLine(failure)));
  if (int64_t waiting = runs.back()->waiting; waiting > 0)
    fail(fmt::format("{} awaiting triage in backlog/; 'tilefuzz fuzz --count "
                     "0' finishes it, with the --out, --target and other "
                     "options of each run that "
                     "left one.",
                     counted(waiting, "confirmed failure")));
  for (const std::string &damage : runs.back()->damage)
    outcome.addProblem(Status::Damaged, damage);
}

static Outcome judgeShard(Runs runs) {
  Outcome outcome;
  judgeFailures(outcome, runs);
  size_t begin = 0;
  bool isComplete = false;
  for (auto [index, run] : llvm::enumerate(runs)) {
    if (!run->drawsPrograms)
      continue;
    if (isComplete)
      outcome += judgeReach(
          runs.take_front(index).drop_front(std::exchange(begin, index)));
    isComplete = run->end == End::Completed;
  }
  return outcome += judgeReach(runs.drop_front(begin));
}

Outcome judgeNight(Runs runs) {
  std::map<std::string, std::vector<const Campaign *>> shards;
  for (const Campaign *run : runs)
    shards[run->shard].push_back(run);
  Outcome night;
  for (const auto &[shard, itsRuns] : shards) {
    Outcome outcome = judgeShard(itsRuns);
    for (std::string &problem : outcome.problems)
      problem.insert(0, shard.empty() ? "" : shard + ": ");
    night += outcome;
  }
  return night;
}

CaseState stateOf(const CaseResult &result) {
  if (result.matchesRecording == false || result.isAnotherError)
    return CaseState::Failed;
  if (isUnjudged(result.verdict) && result.verdict != Verdict::Invalid)
    return CaseState::Skipped;
  bool needsRun = llvm::is_contained(
      {Verdict::Mismatch, Verdict::Fault, Verdict::Race, Verdict::Inconclusive},
      result.expected);
  if (result.verdict == Verdict::Pass &&
      ((result.mode != Mode::Run && needsRun) ||
       (result.mode == Mode::Unrun && result.expected == Verdict::Pass)))
    return CaseState::Skipped;
  return result.verdict == result.expected ? CaseState::Passed
                                           : CaseState::Failed;
}

int64_t count(const Check &check, CaseState state) {
  return llvm::count_if(check.cases, [&](const CaseResult &each) {
    return stateOf(each) == state;
  });
}

std::string reasonOf(const CaseResult &result) {
  if (result.verdict != Verdict::Pass)
    return fmt::format("{}: {}", name(result.verdict), oneLine(result.message));
  return result.mode == Mode::Unrun
             ? neverRun
             : "its expected failure shows only when the kernel runs";
}

Outcome judge(const Check &check) {
  Outcome outcome;
  int64_t unexpected = 0;
  for (const CaseResult &each : check.cases) {
    CaseState state = stateOf(each);
    outcome.addNews(state == CaseState::Failed);
    if (state == CaseState::Skipped || each.verdict == Verdict::Invalid)
      outcome.addUnchecked(reasonOf(each));
    else if (each.verdict == Verdict::Pass && each.matchesRecording != false)
      addPasses(outcome, each.mode, 1);
    else
      ++outcome.failed;
    // The user has accepted these, by an `expect` line or by `--device none`.
    bool isAccepted = each.verdict == Verdict::Pass
                          ? each.mode == Mode::CompileOnly
                          : each.verdict == each.expected;
    unexpected += state == CaseState::Skipped && !isAccepted;
  }
  if (unexpected > 0)
    outcome.addProblem(
        Status::Incomplete,
        fmt::format("{} could not be checked, and no 'expect' line says so.",
                    counted(unexpected, "case")));
  else if (llvm::none_of(check.cases, [](const CaseResult &each) {
             return each.verdict == each.expected ||
                    stateOf(each) != CaseState::Skipped;
           }))
    outcome.addProblem(Status::Incomplete, "No case could be judged.");
  for (const auto &[status, sentence] : check.problems)
    outcome.addProblem(status, sentence);
  return outcome;
}

} // namespace tilefuzz::reports
