// Welford's combiner, which merges the means and the squared deviations of two
// groups:
//
//   weight  = w1 + w2
//   mean    = m1 + (m2 - m1) * (w2 / weight)
//   squares = q1 + q2 + (m2 - m1) * (m2 - m1) * w1 * (w2 / weight)

#pragma once

#include "oracle/Combiner.h"
#include "oracle/Lines.h"

namespace tilefuzz::oracle {

/// Which part of a combiner plays each role.
struct Welford {
  size_t mean, squares, weight;
  /// Whether the quotient is 0 where the weight is.
  bool guardsDivision;

  /// The parts may come in any order, and so may the operands of adds and
  /// multiplies. The difference may be 0 where the means are equal.
  static std::optional<Welford> recognise(const Combiner &combiner);

  /// The result of a `reduce` for the part `mean` or `squares`, under any
  /// brackets. A line may give anything if it is not
  /// finite, or if its weights do not add up exactly.
  Tile reduce(size_t part, llvm::ArrayRef<Tile> operands, const Lines &lines,
              const Contract &contract) const;
};

} // namespace tilefuzz::oracle
