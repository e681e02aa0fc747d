// The functions that the driver, and not the module, defines.

#pragma once

#include "emulator/decode/Decoder.h"

namespace tilefuzz::emulator {

/// Emits the call, if `name` is such a function. Its result, if any, stays
/// unwritten.
bool emitIfHostCall(Decoder &d, std::string_view name,
                    std::span<const Symbol> arguments);

} // namespace tilefuzz::emulator
