// The instruction families, each of which decodes one or a few mnemonics.

#pragma once

#include "emulator/decode/Decoder.h"

namespace tilefuzz::emulator {

using Family = void (*)(Decoder &);

/// Null for a mnemonic that is not emulated.
Family familyNamed(std::string_view mnemonic);

#define FAMILY(mnemonic, decode) void decode(Decoder &);
#define TYPED_FAMILY(mnemonic, integer, floating)                              \
  void integer(Decoder &);                                                     \
  void floating(Decoder &);
#include "emulator/instructions/Families.def"

} // namespace tilefuzz::emulator
