// What the order in which instances and lanes happen to run may decide.
//
// The oracle runs one order. Where that made an atomic fetch one value of
// several, or an instance read what another wrote under a lock, all that
// follows from it in the text of the program is left open. In
//
//   ticket = atomic_add counter, one fetch
//   slot = addptr queue, ticket
//   store slot, job
//   store result, y
//
// `counter` and `result` end the same in any order, and `queue` may hold
// anything anywhere.

#pragma once

#include "program/Program.h"

namespace tilefuzz::oracle {

/// What depends on the order, for one buffer.
struct Dependence {
  /// What its atomics fetch.
  bool fetches = false;
  /// What is written to it, and so what is loaded from it.
  bool contents = false;
  /// Which of its elements are written. It implies `contents`.
  bool places = false;

  bool operator==(const Dependence &) const = default;
};

/// Whether one instance may wait for another, so that their accesses to one
/// address need not race.
bool synchronizes(const program::Program &program);

/// Adds all that follows from `buffers`, which has an entry for each parameter.
void spreadDependence(const program::Program &program,
                      std::vector<Dependence> &buffers);

} // namespace tilefuzz::oracle
