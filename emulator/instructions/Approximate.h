// The approximate forms of instructions that also have exact ones.

#pragma once

#include "emulator/decode/Decoder.h"

namespace tilefuzz::emulator {

/// Decodes the statement if it has `.approx` or `.full`, and says whether so.
bool emitIfApproximate(Decoder &d);

} // namespace tilefuzz::emulator
