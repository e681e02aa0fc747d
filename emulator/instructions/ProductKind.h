// The `.kind` and the block scaling of `mma` and `tcgen05.mma`.

#pragma once

#include "emulator/decode/Decoder.h"
#include "emulator/numerics/TensorCore.h"

namespace tilefuzz::emulator {

struct ProductKind {
  enum class Operands : uint8_t {
    Halves,
    Tf32,
    Integers,
    /// Floats of 4, 6 or 8 bits, each with the room of a byte.
    Narrow,
    PackedFp4,
  };

  /// Empty if the instruction names none.
  static std::optional<ProductKind> take(Decoder &d);
  /// The room of one element.
  unsigned containerBits() const;

  Operands operands;
  /// For each row of A and column of B. Zero without block scaling.
  unsigned scales = 0;
};

/// Where a value lies in a byte of a register or of tensor memory.
inline unsigned shiftInByte(Type element) { return element.is(e2m1) ? 2 : 0; }

} // namespace tilefuzz::emulator
