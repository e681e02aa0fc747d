// `atom` and `red`. Lanes take their turns in order.

#include "emulator/instructions/FloatMode.h"
#include "emulator/instructions/Lanewise.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/MemoryPort.h"
#include "emulator/numerics/Double.h"

#include <cstring>

namespace tilefuzz::emulator {
namespace {

enum class Update { Add, Min, Max, And, Or, Xor, Exchange, Swap, Inc, Dec };

constexpr Choice<Update> updates[] = {
    {"add", Update::Add},  {"min", Update::Min},       {"max", Update::Max},
    {"and", Update::And},  {"or", Update::Or},         {"xor", Update::Xor},
    {"cas", Update::Swap}, {"exch", Update::Exchange}, {"inc", Update::Inc},
    {"dec", Update::Dec},
};

uint64_t updateInteger(Update update, Type type, uint64_t old, uint64_t operand,
                       uint64_t replacement) {
  switch (update) {
  case Update::Add:
    return old + operand;
  case Update::Min:
    return isLess(type, operand, old) ? operand : old;
  case Update::Max:
    return isLess(type, old, operand) ? operand : old;
  case Update::And:
    return old & operand;
  case Update::Or:
    return old | operand;
  case Update::Xor:
    return old ^ operand;
  case Update::Exchange:
    return operand;
  case Update::Swap:
    return old == operand ? replacement : old;
  case Update::Inc:
    return old >= operand ? 0 : old + 1;
  case Update::Dec:
    return old == 0 || old > operand ? operand : old - 1;
  }
  __builtin_unreachable();
}

uint64_t updateFloat(Update update, FloatMode mode, uint64_t old,
                     uint64_t operand) {
  Type type = mode.type;
  uint64_t result = 0;
  for (unsigned i = 0; i < type.count; ++i) {
    uint64_t a = type.element(old, i), b = type.element(operand, i);
    double sum = mode.decode(a) + mode.decode(b);
    uint64_t element =
        update != Update::Add
            ? floatExtreme(*type.format, update == Update::Max, a, b)
        : type.isWide() ? propagateNaN(sum, {a, b})
                        : mode.encode(sum);
    result |= element << i * type.elementBits();
  }
  return result;
}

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
      uint64_t old = type.extend(olds[i]);
      uint64_t operand = type.extend(warp.value(operands[i], lane));
      uint64_t value = type.isFloat()
                           ? updateFloat(update, mode, old, operand)
                           : updateInteger(update, type, old, operand,
                                           warp.value(replacement, lane));
      std::memcpy(&bytes[i * type.bytes()], &value, type.bytes());
    }
    for (size_t i = 0; i < results.size(); ++i)
      warp.set(results[i], lane, olds[i]);
  }
};

} // namespace

void decodeAtomic(Decoder &d) {
  Atomic atomic{d.need(d.choose(updates), "an operation"), d.type()};
  Type type = atomic.type;
  Space space = d.space();
  unsigned length = d.vectorLength();
  takeMemoryOrder(d);
  d.markStrongAccess(space);
  d.take("noftz");
  d.check(type.bits >= 16 && type.bytes() * length <= Atomic::maxBytes &&
          (!type.isFloat() || atomic.update <= Update::Max));
  if (d.mnemonic() == "atom")
    atomic.results = d.results(type, length);
  atomic.address = d.address(space);
  atomic.operands = d.sources(type, length);
  if (atomic.update == Update::Swap)
    atomic.replacement = d.source(type);
  skipCacheHints(d);
  d.emit(atomic);
}

} // namespace tilefuzz::emulator
