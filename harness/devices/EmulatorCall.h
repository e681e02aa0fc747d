// An artifact's arguments as the emulator takes them.

#pragma once

#include "emulator/Emulator.h"

#include <deque>

namespace tilefuzz::harness {

/// For an artifact with tensor maps or constants, which the host makes. It
/// owns the scratch memory of its call.
class EmulatorCall {
public:
  EmulatorCall(const program::Artifact &artifact, program::Memory &memory);

  emulator::Call call;

private:
  std::deque<program::Bytes> scratch;

  uint64_t addressOf(const std::string &name, program::Bytes &bytes);
  uint64_t valueOf(size_t index, const program::Argument &argument,
                   program::Memory &memory);
};

} // namespace tilefuzz::harness
