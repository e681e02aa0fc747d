// Says what is wrong with an access.

#include "emulator/machine/Region.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"

namespace tilefuzz::emulator {

std::string Region::describe(uint64_t address) const {
  if (uint64_t word = (address - base) / 4; space == Space::Tensor)
    return fmt::format("lane {}, column {} of {}", word / tensorColumns,
                       word % tensorColumns, name);
  return fmt::format("byte offset {} of {}", int64_t(address - base), name);
}

void Region::reject(uint64_t address, uint64_t size, uint64_t alignment) const {
  throw Stop(
      Outcome::Status::Fault,
      holds(address, size)
          ? fmt::format("misaligned access: {} is not a multiple of {}",
                        describe(address), alignment)
          : fmt::format("out of bounds: {} bytes at {}, which has {} bytes",
                        size, describe(address), bytes.size()),
      {},
      space == Space::Shared ? Outcome::Place::SharedMemory
                             : Outcome::Place::Elsewhere);
}

} // namespace tilefuzz::emulator
