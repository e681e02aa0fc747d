// How far a correct result may be from the same computation in high precision.

#pragma once

#include "oracle/Contract.h"
#include "program/Program.h"

namespace tilefuzz::oracle {

/// The distances of a buffer's written elements from their reference values.
struct Errors {
  double largest = 0;
  double rootMeanSquare = 0;
  /// With these, `|value - reference| <= atol + rtol * |reference|` holds for
  /// all. Of such pairs, this one allows about the least on average.
  double atol = 0, rtol = 0;
  /// The elements that are left out of the rest, because the value or the
  /// reference is infinite or NaN and the other is not the same.
  int64_t unbounded = 0;
};

/// What one op's rounding does to a buffer, when no other op rounds.
struct Contribution {
  const program::Op *op = nullptr;
  double rootMeanSquare = 0;
  /// Of the mean squares of all the ops.
  double share = 0;
};

/// The reference is the program on the same inputs and constants, with every
/// float in extended precision and no cast between floats.
struct Explanation {
  size_t parameter = 0;
  int64_t elements = 0;
  /// Of the finite reference values.
  double largestValue = 0, rootMeanSquareValue = 0;
  /// Of the farthest value that the oracle allows for each element.
  Errors worst;
  /// Of a few simulated runs that take the contract's liberties at random.
  Errors typical;
  std::optional<Errors> observed;
  /// Largest first. Of over 256 ops that round, only the largest are here.
  std::vector<Contribution> contributions;
};

/// Explains each buffer that is written. `program` must be defined on the input
/// set. `observed` is the memory after a run on a device, or null. Throws
/// InputError if the program has no reference, as when an address depends on a
/// rounding.
std::vector<Explanation> explain(const program::Program &program,
                                 size_t inputSet, const Contract &contract,
                                 const program::Memory *observed);

} // namespace tilefuzz::oracle
