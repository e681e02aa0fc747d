// Which NaN the f64 unit returns.

#pragma once

#include "emulator/numerics/Format.h"

#include <bit>
#include <cmath>
#include <initializer_list>

namespace tilefuzz::emulator {

/// The bits of `result`. Unlike narrower units, the f64 unit passes on the sign
/// and payload of a NaN operand: the first of `operands`, made quiet.
inline uint64_t propagateNaN(double result,
                             std::initializer_list<uint64_t> operands) {
  if (!std::isnan(result))
    return std::bit_cast<uint64_t>(result);
  for (uint64_t operand : operands)
    if (f64.isNaN(operand))
      return operand | f64QuietBit;
  return f64DefaultNaN;
}

} // namespace tilefuzz::emulator
