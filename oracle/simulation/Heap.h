// The buffers of a simulated launch, which hold reals.

#pragma once

#include "oracle/simulation/RealArithmetic.h"
#include "program/Program.h"

namespace tilefuzz::oracle {

class Heap {
public:
  Heap(const program::Program &program, size_t inputSet);

  /// These two throw InputError outside the buffer.
  Real read(size_t parameter, int64_t offset) const;
  void write(size_t parameter, int64_t offset, Real value);

  /// For each element, what was last written to it. Empty if nothing was.
  const std::vector<std::optional<Real>> &written(size_t parameter) const {
    return writes[parameter];
  }
  /// As a device would return it.
  program::Memory memory() const;

private:
  std::vector<program::DType> dtypes;
  program::Memory initial;
  std::vector<std::vector<std::optional<Real>>> writes;

  int64_t lengthAround(size_t parameter, int64_t offset) const;
};

} // namespace tilefuzz::oracle
