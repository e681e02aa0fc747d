// Takes the modifiers, and checks that they go together.

#include "emulator/instructions/ProductKind.h"

namespace tilefuzz::emulator {

std::optional<ProductKind> ProductKind::take(Decoder &d) {
  using enum Operands;
  std::optional<ProductKind> kind =
      d.choose<ProductKind>({{"kind::f16", {Halves}},
                             {"kind::tf32", {Tf32}},
                             {"kind::i8", {Integers}},
                             {"kind::f8f6f4", {Narrow}},
                             {"kind::mxf8f6f4", {Narrow, 1}},
                             {"kind::mxf4", {PackedFp4, 2}},
                             {"kind::mxf4nvf4", {PackedFp4, 4}}});
  if (!kind || kind->scales == 0)
    return kind;
  d.require("block_scale");
  bool isPacked = kind->operands == PackedFp4;
  unsigned named = d.choose<unsigned>({{"scale_vec::1X", 1},
                                       {"scale_vec::2X", 2},
                                       {"scale_vec::4X", 4},
                                       {"block32", isPacked ? 2u : 1u},
                                       {"block16", 4}})
                       .value_or(kind->scales);
  d.check(named <= kind->scales && (named > 1) == isPacked);
  kind->scales = named;
  return kind;
}

unsigned ProductKind::containerBits() const {
  switch (operands) {
  case Operands::Halves:
    return 16;
  case Operands::Tf32:
    return 32;
  case Operands::Integers:
  case Operands::Narrow:
    return 8;
  case Operands::PackedFp4:
    return 4;
  }
  __builtin_unreachable();
}

} // namespace tilefuzz::emulator
