// Finds corpus files and runs them in parallel.

#include "harness/campaign/Corpus.h"

#include "harness/campaign/Lanes.h"
#include "harness/triage/Signature.h"
#include "harness/triage/Symptom.h"
#include "harness/workers/Interrupt.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

using program::Verdict;
using reports::CaseResult;

std::vector<fs::path> findFiles(const std::vector<std::string> &paths,
                                std::string_view suffix) {
  std::vector<fs::path> files;
  try {
    for (const std::string &path : paths) {
      if (fs::is_regular_file(path)) {
        files.emplace_back(path);
        continue;
      }
      for (const auto &entry : fs::recursive_directory_iterator(
               path, fs::directory_options::follow_directory_symlink))
        if (!entry.is_directory() && llvm::StringRef(entry.path().native())
                                         .ends_with_insensitive(suffix))
          files.push_back(entry.path());
    }
  } catch (const fs::filesystem_error &error) {
    throw InputError(fmt::format("cannot read {}: {}", error.path1().string(),
                                 error.code().message()));
  }
  if (files.empty())
    throw InputError(fmt::format("there are no {} files in {}", suffix,
                                 fmt::join(paths, ", ")));
  llvm::sort(files);
  return files;
}

program::Expectation expectationOf(const program::Program &program,
                                   const reports::Setup &setup) {
  auto matchesRelease = [&](llvm::StringRef wanted) {
    llvm::StringRef rest = setup.release;
    return wanted.empty() || (rest.consume_front(wanted) &&
                              (rest.empty() || !std::isalnum(rest[0])));
  };
  for (const auto &expectation : llvm::reverse(program.expectations))
    if ((expectation.target.empty() || expectation.target == setup.name) &&
        (expectation.arch.empty() || expectation.arch == setup.arch) &&
        (expectation.device.empty() || expectation.device == setup.device) &&
        matchesRelease(expectation.release))
      return expectation;
  return {};
}

std::vector<CaseResult>
checkEach(size_t count, int jobs,
          const std::function<CaseResult(size_t, int)> &check) {
  using Clock = std::chrono::steady_clock;
  std::vector<CaseResult> results(count);
  std::atomic<size_t> next = 0;
  Lanes lanes;
  lanes.run(jobs, [&](int lane) {
    for (size_t index = 0; !lanes.shouldStop() && (index = next++) < count;) {
      Clock::time_point start = Clock::now();
      results[index] = check(index, lane);
      results[index].seconds =
          std::chrono::duration<double>(Clock::now() - start).count();
    }
  });
  if (interrupted())
    throw Interrupted();
  return results;
}

std::vector<NamedCase> readCorpus(const std::vector<fs::path> &files) {
  std::vector<NamedCase> cases;
  cases.reserve(files.size());
  for (const fs::path &file : files)
    cases.push_back({file, program::parseFile(file)});
  return cases;
}

reports::Check checkCorpus(const Rig &rig, const std::vector<NamedCase> &cases,
                           int jobs) {
  std::vector<Rig> rigs;
  while (rigs.size() < jobs)
    rigs.push_back(rig.clone());
  reports::Setup setup = rig.setup();

  auto check = [&](size_t index, int lane) {
    const program::Program &program = cases[index].program;
    program::Expectation expectation = expectationOf(program, setup);
    Verdict expected = expectation.verdict;
    How how{.where = onlyCompiles(program) ? How::Where::Nowhere
                                           : How::Where::Device};
    Trial trial = rigs[lane].run(program, how);
    // A fresh worker tells a failure of this case from what an earlier one left
    // behind. Either is a failure.
    if (isFinding(trial.verdict) && trial.verdict != expected &&
        !trial.harmedGpu()) {
      static constexpr int mostRuns = 5;
      Reruns reruns = rerun(rigs[lane], program, {trial, how}, 1, mostRuns);
      if (reruns.failures == 0 && isFinding(reruns.trial.verdict))
        trial = std::move(reruns.trial);
      else if (reruns.failures == 0)
        trial.message =
            "in a warm worker, and in no fresh one: " + trial.message;
    }
    bool isAnotherError =
        trial.verdict == expected && !expectation.signature.empty() &&
        !showsFinding(trial, {{.signature = expectation.signature}});
    if (isAnotherError)
      trial.message = "not the expected error: " + signatureOf(trial, program);
    if (rig.isOnGpu() && trial.ran() && !trial.onGpu)
      trial.message.insert(0, "on the emulator: ");
    if (const std::string &obstacle = cases[index].obstacle;
        trial.passed() && !obstacle.empty() &&
        setup.mode() != reports::Mode::CompileOnly)
      trial.fail({Verdict::Inconclusive, {}, "only compiled: " + obstacle});
    return CaseResult{.file = cases[index].name,
                      .expected = expected,
                      .verdict = trial.verdict,
                      .message = trial.message,
                      .mode = onlyCompiles(program) ? reports::Mode::CompileOnly
                                                    : setup.mode(),
                      .isAnotherError = isAnotherError,
                      .warnings = trial.describeWarnings()};
  };
  return {setup.device, checkEach(cases.size(), jobs, check)};
}

} // namespace tilefuzz::harness
