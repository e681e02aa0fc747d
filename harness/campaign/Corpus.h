// Checks stored cases against the verdicts that they expect.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// The files among `paths`, and those under its folders whose names end in
/// `suffix`, sorted. Throws InputError when a path is missing or none is found.
std::vector<std::filesystem::path>
findFiles(const std::vector<std::string> &paths, std::string_view suffix);

/// The last expectation that matches, or else one of a pass. A release
/// of `3.1` matches 3.1.0 and 3.1.1.
program::Expectation expectationOf(const program::Program &program,
                                   const reports::Setup &setup);

struct NamedCase {
  std::string name;
  program::Program program;
  /// Why it is only compiled, if its user wanted it run.
  std::string obstacle;
};

/// Throws InputError.
std::vector<NamedCase>
readCorpus(const std::vector<std::filesystem::path> &files);

/// Throws InputError, EnvironmentError and Interrupted.
reports::Check checkCorpus(const Rig &rig, const std::vector<NamedCase> &cases,
                           int jobs);

/// Calls `check` with each index below `count` and the lane that it is on, and
/// times it. Throws Interrupted.
std::vector<reports::CaseResult>
checkEach(size_t count, int jobs,
          const std::function<reports::CaseResult(size_t, int lane)> &check);

} // namespace tilefuzz::harness
