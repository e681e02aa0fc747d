// `atom` and `red`. Lanes take their turns in order.

#include "emulator/instructions/Families.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/instructions/Update.h"
#include "emulator/machine/MemoryPort.h"
#include "emulator/machine/Warp.h"

#include <cstring>

namespace tilefuzz::emulator {
namespace {

struct Atomic {
  static constexpr unsigned maxBytes = 16;

  Update update;
  Type type;
  /// Empty for `red`.
  Registers results;
  Address address;
  Registers operands;
  Register replacement;

  void operator()(Warp &warp) const {
    MemoryPort port(warp, MemoryPort::Ordering::Strong);
    for (unsigned lane : EachBit{warp.active()}) {
      std::array<uint8_t, maxBytes> buffer;
      std::span bytes(buffer.data(), type.bytes() * operands.size());
      Location location = port.locate(address, lane);
      port.load(location, lane, bytes);
      apply(warp, lane, location.space, bytes);
      port.store(location, lane, bytes);
    }
  }

  void apply(Warp &warp, unsigned lane, Space space,
             std::span<uint8_t> bytes) const {
    // Of all atomics, only f32 sums in global memory flush subnormals.
    FloatMode mode{type, type.is(f32) && space == Space::Global};
    std::array<uint64_t, maxBytes / 2> olds = {};
    for (size_t i = 0; i < operands.size(); ++i) {
      std::memcpy(&olds[i], &bytes[i * type.bytes()], type.bytes());
      uint64_t value =
          updated(update, mode, olds[i], warp.value(operands[i], lane),
                  warp.value(replacement, lane));
      std::memcpy(&bytes[i * type.bytes()], &value, type.bytes());
    }
    for (size_t i = 0; i < results.size(); ++i)
      warp.set(results[i], lane, olds[i]);
  }
};

} // namespace

void decodeAtomic(Decoder &d) {
  Atomic atomic{takeUpdate(d), d.type()};
  Type type = atomic.type;
  Space space = d.space();
  unsigned length = d.vectorLength();
  takeMemoryOrder(d);
  d.markStrongAccess(space);
  d.take("noftz");
  d.check(isDefinedFor(atomic.update, type) &&
          type.bytes() * length <= Atomic::maxBytes);
  if (d.mnemonic() == "atom")
    atomic.results = d.results(type, length);
  atomic.address = d.address(space);
  atomic.operands = d.sources(type, length);
  if (atomic.update == Update::Swap) {
    atomic.replacement = d.source(type);
    d.markSwap(atomic.address);
  }
  skipCacheHints(d);
  d.emit(atomic);
}

} // namespace tilefuzz::emulator
