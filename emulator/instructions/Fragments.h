// How `mma` and `wgmma` spread a matrix over the registers of a warp.

#pragma once

#include "emulator/decode/Decoder.h"
#include "emulator/numerics/TensorCore.h"

namespace tilefuzz::emulator {

struct Shape {
  unsigned m, n, k;
};

/// Takes a modifier such as `.m16n8k16`.
Shape takeShape(Decoder &d);

/// One operand of a product, as the warp holds it.
struct Fragment {
  enum class Role { A, B, Accumulator };

  Role role;
  Type element;
  unsigned rows, columns;
  Registers registers = {};

  /// Each reads the list of registers that is the next operand.
  Fragment asSource(Decoder &d) const;
  Fragment asResult(Decoder &d) const;

  Matrix gather(const Warp &warp) const;
  void scatter(Warp &warp, const Matrix &matrix) const;
};

} // namespace tilefuzz::emulator
