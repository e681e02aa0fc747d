// Shrinks a failing program to a small one that fails in the same way.

#pragma once

#include "oracle/Contract.h"
#include "program/Program.h"

#include <functional>

namespace tilefuzz::harness {

struct MinimizeOptions {
  /// How many candidates are tested at once.
  int jobs = 1;
  /// Candidates must be defined under it.
  oracle::Contract contract;
  /// Polled on the calling thread. Once true, the best so far is returned.
  std::function<bool()> shouldStop;
  /// Called on the calling thread after each accepted step.
  std::function<void(const program::Program &best, std::string_view reducer,
                     int tests)>
      onProgress;
};

struct Minimized {
  program::Program program;
  /// How often the predicate was called.
  int tests = 0;
  /// False if `shouldStop` ended the search.
  bool finished = false;
};

using Predicate = std::function<bool(const program::Program &, int lane)>;

/// `failing` must verify and have no `source`, and is taken to fail: it is not
/// tested.
///
/// `stillFails` sees only programs that verify and are defined on their inputs,
/// and none twice. It is called from up to `jobs` threads, each with its own
/// lane from 0 to `jobs - 1`. Its exceptions propagate. If its answer depends
/// only on the candidate, the resulting program does not depend on `jobs`.
Minimized minimize(const program::Program &failing, const Predicate &stillFails,
                   const MinimizeOptions &options);

} // namespace tilefuzz::harness
