// How an atomic or a reduction changes one value in memory.

#pragma once

#include "emulator/instructions/FloatMode.h"

namespace tilefuzz::emulator {

enum class Update { Add, Min, Max, And, Or, Xor, Exchange, Swap, Inc, Dec };

Update takeUpdate(Decoder &d);
bool isDefinedFor(Update update, Type type);

/// `mode` gives the type, which may be an integer. Only `Swap` has a
/// `replacement`.
uint64_t updated(Update update, FloatMode mode, uint64_t old, uint64_t operand,
                 uint64_t replacement = 0);

} // namespace tilefuzz::emulator
