// Which NaN the f64 unit returns.

#pragma once

#include "emulator/numerics/Format.h"

#include <bit>
#include <cmath>
#include <initializer_list>

namespace tilefuzz::emulator {

/// The bits of `result`. Unlike narrower units, the f64 unit passes on the sign
/// and payload of a NaN operand: the second of `operands`, else the third, else
/// the first, made quiet.
inline uint64_t propagateNaN(double result,
                             std::initializer_list<uint64_t> operands) {
  if (!std::isnan(result))
    return std::bit_cast<uint64_t>(result);
  for (size_t rank = 1; rank <= operands.size(); ++rank)
    if (uint64_t operand = operands.begin()[rank % operands.size()];
        f64.isNaN(operand))
      return operand | f64QuietBit;
  return f64DefaultNaN;
}

} // namespace tilefuzz::emulator
