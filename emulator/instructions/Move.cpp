// Moves between registers, and loads and stores.

#include "emulator/instructions/Asynchronous.h"
#include "emulator/instructions/Lanewise.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Cluster.h"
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

void emitMoveOf128(Decoder &d) {
  using Halves = std::array<Register, 2>;
  auto halves = [&](auto one, auto list) -> Halves {
    if (d.peek().kind == Operand::Kind::List) {
      Registers both = list();
      return {both[0], both[1]};
    }
    Register whole = one();
    return {whole, whole.upper64()};
  };
  Halves to = halves([&] { return d.result(b128Type); },
                     [&] { return d.results(b64Type, 2); });
  Halves from = halves([&] { return d.source(b128Type); },
                       [&] { return d.sources(b64Type, 2); });
  d.emit([=](Warp &warp) {
    WideLanes upper = warp.read(from[1], b64Type);
    warp.write(to[0], warp.read(from[0], b64Type));
    warp.write(to[1], upper);
  });
}

/// The modifiers of a load or a store.
struct Transfer {
  static constexpr unsigned maxBytes = 32;
  using Bytes = std::array<uint8_t, size_t{maxBytes} * warpSize>;

  explicit Transfer(Decoder &d)
      : type(d.type()), space(d.space()), length(d.vectorLength()),
        ordering(takeMemoryOrder(d) ? MemoryPort::Ordering::Strong
                                    : MemoryPort::Ordering::Weak) {
    d.check(bytes() > 0 && bytes() <= maxBytes);
    if (ordering == MemoryPort::Ordering::Strong)
      d.markStrongAccess(space);
  }
  unsigned bytes() const { return type.bytes() * length; }

  /// Calls `use` with a zero of the unsigned type that is as wide as an
  /// element.
  template <class Use>
  void withElement(Use use) const {
    switch (type.bytes()) {
    case 1:
      return use(uint8_t{});
    case 2:
      return use(uint16_t{});
    case 4:
      return use(uint32_t{});
    default:
      return use(uint64_t{});
    }
  }

  Type type;
  Space space;
  unsigned length;
  MemoryPort::Ordering ordering;
};

/// Time passes by one for each step of the block.
bool emitIfClock(Decoder &d, Register result) {
  const Operand &source = d.peek();
  if (source.kind != Operand::Kind::Name ||
      !llvm::is_contained(
          {"%clock", "%clock64", "%globaltimer", "%globaltimer_lo"},
          source.name))
    return false;
  d.next();
  d.emit([=](Warp &warp) {
    WideLanes now;
    now.fill(warp.cluster.steps);
    warp.write(result, now);
  });
  return true;
}

} // namespace

void decodeMove(Decoder &d) {
  if (d.take("b128"))
    return emitMoveOf128(d);
  Type type = d.type();
  d.setRole(Instruction::Role::Moves);
  if (d.peek().kind == Operand::Kind::List)
    return emitUnpack(d, type);
  Register result = d.result(type);
  if (d.peek().kind == Operand::Kind::List)
    return emitPack(d, type, result);
  if (emitIfClock(d, result))
    return;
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
  // LLVM widens a load over bytes that it does not use, which need not exist.
  size_t used = std::bit_width(std::exchange(d.usedBytes, ~0u));
  transfer.withElement([&]<class Element>(Element) {
    d.emit([=](Warp &warp) {
      Transfer::Bytes bytes;
      size_t size = transfer.bytes();
      if (warp.active() != allLanes || used < size)
        std::memset(bytes.data(), 0, size * warpSize);
      MemoryPort port(warp, transfer.ordering);
      if (used >= size)
        port.loadLanes(address, size, bytes.data());
      else
        for (unsigned lane : EachBit{warp.active()})
          port.load(port.locate(address, lane), lane,
                    std::span(bytes).subspan(lane * size, used), size);
      uint64_t sign = type.isSigned() ? uint64_t{1} << (type.bits - 1) : 0;
      for (size_t i = 0; i < results.size(); ++i) {
        WideLanes values;
        for (unsigned lane = 0; lane < warpSize; ++lane) {
          Element element;
          std::memcpy(&element, &bytes[lane * size + i * sizeof element],
                      sizeof element);
          values[lane] = (element ^ sign) - sign;
        }
        warp.write(results[i], values);
      }
    });
  });
}

void decodeStore(Decoder &d) {
  if (d.take("async"))
    return decodeAsyncStore(d);
  Transfer transfer(d);
  Address address = d.address(transfer.space);
  Registers sources = d.sources(transfer.type, transfer.length);
  skipCacheHints(d);
  transfer.withElement([&]<class Element>(Element) {
    d.emit([=](Warp &warp) {
      Transfer::Bytes bytes;
      size_t size = transfer.bytes();
      for (size_t i = 0; i < sources.size(); ++i)
        for (unsigned lane = 0; lane < warpSize; ++lane) {
          auto element = warp.get<Element>(sources[i], lane);
          std::memcpy(&bytes[lane * size + i * sizeof element], &element,
                      sizeof element);
        }
      MemoryPort(warp, transfer.ordering)
          .storeLanes(address, size, bytes.data());
    });
  });
}

/// It only warms a cache, and cannot fault.
void decodePrefetch(Decoder &d) {
  d.check(d.takeAny(
      {"L1", "L2", "L2::evict_last", "L2::evict_normal", "tensormap"}));
  d.address(d.space());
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
