// What the oracle computed for each value of a program.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Reading.h"
#include "oracle/Tile.h"
#include "program/edit/Graph.h"

namespace tilefuzz::harness::minimizer {

using namespace program;

/// The oracle's most work on any input set of `program`. Nothing if that is
/// beyond `limit`, if the program is undefined, or if it has a false hint or
/// assumption.
std::optional<int64_t> workIfDefined(const Program &program,
                                     const oracle::Contract &contract,
                                     int64_t limit, oracle::Reading reading);

/// When something ran: the three program ids, then the counter of each loop
/// around it that has one.
using Moment = llvm::SmallVector<int64_t, 6>;
inline constexpr size_t gridAxes = 3;

/// One definition of a value.
struct Sample {
  Moment moment;
  oracle::Tile tile;

  /// A value that each lane may hold. For numbers only.
  std::vector<Bits> elements() const;
};

/// One run on the first input set. It may be incomplete, if the run is long or
/// undefined: a candidate made from it is checked like any other.
class Trace {
public:
  Trace(const Program &program, const Graph &graph,
        const oracle::Contract &contract);

  /// In the order of execution. Empty for parameters and code that never ran.
  llvm::ArrayRef<Sample> samples(ValueId value) const { return history[value]; }
  /// One more than the highest index accessed, by parameter.
  llvm::ArrayRef<int64_t> lengthsUsed() const { return lengths; }

private:
  std::vector<std::vector<Sample>> history;
  std::vector<int64_t> lengths;
};

} // namespace tilefuzz::harness::minimizer
