// What a reducer is given, what it proposes, and the reducers that there are.

#pragma once

#include "harness/reduce/Search.h"
#include "harness/reduce/Trace.h"

#include <map>
#include <mutex>

namespace tilefuzz::harness::minimizer {

/// One change to a copy of the best program. It may leave dead code, and need
/// not give a valid, defined or smaller program: the engine sees to all that.
struct Edit {
  /// As in `Search::Attempt`. ValueIds outlast other edits.
  std::string key;
  /// May run on any thread, and may throw TypeError.
  std::function<void(Program &)> apply;
};

using Edits = std::vector<Edit>;

/// The best program so far, and what is known about it. It outlives its edits.
class Subject {
public:
  Subject(Program best, const oracle::Contract &contract,
          const Rejections &rejections)
      : program(std::move(best)), graph(program), contract(contract),
        rejections(rejections) {}

  const Program program;
  const Graph graph;

  /// Runs the oracle on first use.
  const Trace &trace() const {
    std::call_once(traced, [&] { recorded.emplace(program, graph, contract); });
    return *recorded;
  }
  bool wasRejected(const std::string &key) const {
    return rejections.contains(key);
  }

private:
  const oracle::Contract &contract;
  const Rejections &rejections;
  mutable std::once_flag traced;
  mutable std::optional<Trace> recorded;
};

using Reducer = void(const Subject &, Edits &);

struct NamedReducer {
  std::string_view name;
  Reducer *propose;
};

/// As `minimize`, with these reducers alone.
Minimized minimizeBy(llvm::ArrayRef<NamedReducer> reducers,
                     const Program &failing, const Predicate &stillFails,
                     const MinimizeOptions &options);

// By their files in reducers/. Minimizer.cpp says what each does.
Reducer cleanUp;
Reducer keepOneInputSet, simplifyRecipes, trimBuffers;
Reducer shrinkGrid, simplifyLaunch;
Reducer dropStores, storeIntermediates;
Reducer sliceBelowStores, loadValues, bypassOps, useConstants;
Reducer inlineLoops, unrollLoops, dropCarries, shortenLoops;
Reducer inlineBranches;
Reducer simplifyCombiners;
Reducer usePlainAddresses, storeForAtomics;
Reducer dropOptions, dropHints, dropBarriersAndAssumptions;
Reducer dropKindsOfAdvice, dropAdvice;
Reducer shrinkExtents;
Reducer dropAxes;
Reducer simplifyDTypes;

} // namespace tilefuzz::harness::minimizer
