// The read-only registers that tell a thread where it is.

#pragma once

#include "emulator/machine/Code.h"

namespace tilefuzz::emulator {

using SpecialRegister = uint32_t (*)(const ThreadPosition &);

/// Null if `name` is not one that is emulated.
SpecialRegister specialRegisterNamed(std::string_view name);

} // namespace tilefuzz::emulator
