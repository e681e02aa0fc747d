// Runs a program on single numbers, as one correct compiler might, or in
// extended precision.
//
// It shares no code with the oracle's sets, so each tests the other. It uses
// the C library, so no generated program and no verdict may depend on it.

#pragma once

#include "oracle/simulation/Heap.h"
#include "oracle/simulation/Units.h"

namespace tilefuzz::oracle {

struct Simulation {
  /// Its liberties are taken at random, as are the orders of sums and atomics.
  Contract contract;
  uint64_t seed = 0;
  /// The ops that round their floats. The others work in extended precision. A
  /// combiner goes with its op.
  std::function<bool(const program::Op &)> rounds = [](const program::Op &) {
    return true;
  };
  /// Only every so many instances run.
  int64_t instanceStride = 1;
  /// Sees the results of each op, in the order in which the oracle defines
  /// them.
  std::function<void(program::ValueId, const Registers &)> observer;

  /// `program` must be defined on the input set. Throws InputError if it is not
  /// once its floats are rounded otherwise than the language says.
  Heap run(const program::Program &program, size_t inputSet) const;
};

} // namespace tilefuzz::oracle
