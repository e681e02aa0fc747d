// Moves between registers, and loads and stores.

#include "emulator/instructions/Lanewise.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/MemoryPort.h"

#include <cstring>

namespace tilefuzz::emulator {
namespace {

/// The type of each of the registers in the list that is the next operand.
Type partType(Decoder &d, Type whole) {
  size_t parts = d.peek().items.size();
  d.check(std::has_single_bit(parts) && whole.bits / parts >= 8);
  return b32Type.withBits(whole.bits / parts);
}

void emitUnpack(Decoder &d, Type type) {
  Type part = partType(d, type);
  Registers results = d.results(part, type.bits / part.bits);
  Register source = d.source(type);
  d.emit([=](Warp &warp) {
    WideLanes values = warp.read(source, type);
    for (Register result : results) {
      warp.write(result, values);
      for (uint64_t &value : values)
        value >>= part.bits % 64;
    }
  });
}

void emitPack(Decoder &d, Type type, Register result) {
  Type part = partType(d, type);
  Registers sources = d.sources(part, type.bits / part.bits);
  d.emit([=](Warp &warp) {
    WideLanes values = {};
    for (size_t i = 0; i < sources.size(); ++i) {
      WideLanes parts = warp.read(sources[i], part);
      for (unsigned lane = 0; lane < warpSize; ++lane)
        values[lane] |= parts[lane] << i * part.bits;
    }
    warp.write(result, values);
  });
}

/// The modifiers of a load or a store.
struct Transfer {
  static constexpr unsigned maxBytes = 32;
  /// With room to copy any element as a whole 64-bit word.
  using Buffer = std::array<uint8_t, maxBytes + sizeof(uint64_t)>;

  explicit Transfer(Decoder &d)
      : type(d.type()), space(d.space()), length(d.vectorLength()),
        ordering(takeMemoryOrder(d) ? MemoryPort::Ordering::Strong
                                    : MemoryPort::Ordering::Weak) {
    d.check(bytes() > 0 && bytes() <= maxBytes);
  }
  unsigned bytes() const { return type.bytes() * length; }

  Type type;
  Space space;
  unsigned length;
  MemoryPort::Ordering ordering;
};

} // namespace

void decodeMove(Decoder &d) {
  Type type = d.type();
  d.setRole(Instruction::Role::Moves);
  if (d.peek().kind == Operand::Kind::List)
    return emitUnpack(d, type);
  Register result = d.result(type);
  if (d.peek().kind == Operand::Kind::List)
    return emitPack(d, type, result);
  Register source = d.source(type);
  d.emit([=](Warp &warp) {
    warp.write(result, warp.lanes(source));
    if (type.isWide())
      warp.write(result.upperHalf(), warp.lanes(source.upperHalf()));
  });
}

void decodeConvertAddress(Decoder &d) {
  bool toSpace = d.take("to");
  Space space = d.space();
  d.check(space != Space::Generic);
  d.require("u64");
  uint64_t shift = toSpace ? -windowOf(space) : windowOf(space);
  emitExtended(d, [=](uint64_t a) { return a + shift; }, b64Type, b64Type);
}

void decodeLoad(Decoder &d) {
  Transfer transfer(d);
  Type type = transfer.type;
  Registers results = d.results(type, transfer.length);
  Address address = d.address(transfer.space);
  skipCacheHints(d);
  d.emit([=](Warp &warp) {
    MemoryPort port(warp, transfer.ordering);
    Transfer::Buffer buffer = {};
    for (unsigned lane : EachBit{warp.active()}) {
      port.load(port.locate(address, lane), lane,
                {buffer.data(), transfer.bytes()});
      for (size_t i = 0; i < results.size(); ++i) {
        uint64_t word = 0;
        std::memcpy(&word, &buffer[i * type.bytes()], sizeof word);
        warp.set(results[i], lane, type.extend(word));
      }
    }
  });
}

void decodeStore(Decoder &d) {
  Transfer transfer(d);
  Address address = d.address(transfer.space);
  Registers sources = d.sources(transfer.type, transfer.length);
  skipCacheHints(d);
  d.emit([=](Warp &warp) {
    MemoryPort port(warp, transfer.ordering);
    Transfer::Buffer buffer;
    // As on Hopper, shared memory takes the lanes in turns of 128 bytes. Of
    // those in one turn that store to one address, the lowest wins.
    unsigned perTurn =
        transfer.space == Space::Shared
            ? std::min<unsigned>(128 / transfer.bytes(), warpSize)
            : warpSize;
    for (unsigned step = 0; step < warpSize; ++step) {
      unsigned lane = step ^ (perTurn - 1);
      if (!(warp.active() >> lane & 1))
        continue;
      for (size_t i = 0; i < sources.size(); ++i) {
        uint64_t word = warp.value(sources[i], lane);
        std::memcpy(&buffer[i * transfer.type.bytes()], &word, sizeof word);
      }
      port.store(port.locate(address, lane), lane,
                 {buffer.data(), transfer.bytes()});
    }
  });
}

/// A policy only steers the caches, so its register may hold anything.
void decodeCreatePolicy(Decoder &d) {
  d.require("fractional");
  d.require("b64");
  d.takeAny({"L2::evict_last", "L2::evict_normal", "L2::evict_first",
             "L2::evict_unchanged"});
  d.result(b64Type);
  if (d.operandsLeft())
    d.source(f32Type);
}

} // namespace tilefuzz::emulator
