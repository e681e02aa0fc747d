// Checks a rewrite against the oracle.

#pragma once

#include "oracle/Oracle.h"
#include "oracle/simulation/Simulation.h"
#include "program/Verifier.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness::emit {

inline void expectSameMeaning(const program::Program &original,
                              const program::Program &rewritten) {
  std::optional<program::Diagnostic> broken = verify(rewritten);
  ASSERT_FALSE(broken) << broken->message;
  for (size_t set = 0; set < original.inputSets(); ++set) {
    oracle::Prediction after(rewritten, set, {});
    ASSERT_FALSE(after.undefined()) << after.undefined()->message;
    oracle::Prediction before(original, set, {});
    if (before.compare(after.representative()).empty())
      continue;
    // A rewrite may use an inexact value twice, which loosens its own bounds.
    // A simulated run is slower, but is one that could happen.
    for (const oracle::Mismatch &mismatch :
         before.compare(oracle::Simulation().run(rewritten, set).memory()))
      ADD_FAILURE() << mismatch.message;
  }
}

} // namespace tilefuzz::harness::emit
