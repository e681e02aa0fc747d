// Compares two buffers element by element.

#include "bench/Tolerance.h"

#include "program/Element.h"

#include <cmath>

namespace tilefuzz::bench {

static bool isClose(Tolerance tolerance, double value, double reference) {
  if (!std::isfinite(value) || !std::isfinite(reference))
    return value == reference || (std::isnan(value) && std::isnan(reference));
  return std::abs(value - reference) <=
         tolerance.absolute + tolerance.relative * std::abs(reference);
}

llvm::BitVector findBeyond(Tolerance tolerance, program::DType dtype,
                           const program::Bytes &values,
                           const program::Bytes &reference) {
  llvm::BitVector beyond(reference.size() / byteSize(dtype));
  if (values == reference)
    return beyond;
  for (unsigned index = 0; index < beyond.size(); ++index) {
    program::Bits ours = readElement(values, dtype, index);
    program::Bits theirs = readElement(reference, dtype, index);
    beyond[index] =
        ours != theirs &&
        !(isFloat(dtype) && isClose(tolerance, decodeFloat(dtype, ours),
                                    decodeFloat(dtype, theirs)));
  }
  return beyond;
}

} // namespace tilefuzz::bench
