// Logic, shifts and bit fields.

#include "emulator/instructions/Lanewise.h"

#include <llvm/Support/MathExtras.h>

namespace tilefuzz::emulator {
namespace {

Type logicType(Decoder &d) {
  Type type = d.type();
  d.check(!type.isFloat());
  return type;
}

/// The next type, which must be an integer or bits of 32 or 64.
Type wordType(Decoder &d) {
  Type type = integerType(d);
  d.check(type.bits >= 32);
  return type;
}

/// The amount of a shift when it is written as a number, as most are.
std::optional<unsigned> constantShift(Decoder &d, Type type) {
  const Operand &amount = d.peek();
  if (amount.kind != Operand::Kind::Literal || amount.literal.bits >= type.bits)
    return std::nullopt;
  return d.immediate();
}

/// Emits `shift(value, amount)`, on a value extended to 64 bits.
template <class Shift>
void emitShift(Decoder &d, Type type, Register result, Register source,
               Shift shift) {
  Register amount = d.source(b32Type);
  d.emit([=](Warp &warp) {
    WideLanes values = warp.read(source, type);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      values[lane] = shift(values[lane], warp.lanes(amount)[lane]);
    warp.write(result, values);
  });
}

uint64_t extractField(Type type, uint64_t value, unsigned position,
                      unsigned length) {
  if (length == 0)
    return 0;
  // The field's last bit is at most the value's, whose sign extends past it.
  unsigned end = std::min<unsigned>(position + length, type.bits);
  if (position >= end)
    return type.isSigned() ? int64_t(value) >> 63 : 0;
  return type.withBits(end - position).extend(value >> position);
}

uint32_t permute(uint64_t bytes, uint32_t selectors) {
  uint32_t result = 0;
  for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
    auto byte = int8_t(bytes >> 8 * (selectors & 7));
    result |= uint32_t(uint8_t(selectors & 8 ? byte >> 7 : byte)) << 8 * i;
  }
  return result;
}

/// A mode of `prmt` is four lists of selectors, for two bits to choose from.
constexpr Choice<std::array<uint16_t, 4>> permuteModes[] = {
    {"f4e", {0x3210, 0x4321, 0x5432, 0x6543}},
    {"b4e", {0x5670, 0x6701, 0x7012, 0x0123}},
    {"rc8", {0x0000, 0x1111, 0x2222, 0x3333}},
    {"ecl", {0x3210, 0x3211, 0x3222, 0x3333}},
    {"ecr", {0x0000, 0x1110, 0x2210, 0x3210}},
    {"rc16", {0x1010, 0x3232, 0x1010, 0x3232}},
};

} // namespace

void decodeLogic(Decoder &d) {
  Type type = logicType(d);
  if (d.mnemonic() == "and")
    emitModular<2>(d, type, std::bit_and());
  else if (d.mnemonic() == "or")
    emitModular<2>(d, type, std::bit_or());
  else
    emitModular<2>(d, type, std::bit_xor());
}

void decodeNot(Decoder &d) {
  Type type = logicType(d);
  uint64_t ones = lowBits(type.bits);
  emitModular<1>(d, type, [=](auto a) { return a ^ ones; });
}

void decodeLookupLogic(Decoder &d) {
  d.require("b32");
  Register result = d.result(b32Type), a = d.source(b32Type),
           b = d.source(b32Type), c = d.source(b32Type);
  uint32_t table = d.immediate();
  auto lookUp = [=](uint32_t x, uint32_t y, uint32_t z) {
    uint32_t bits = 0;
    for (unsigned row = 0; row < 8; ++row)
      bits |= -(table >> row & 1) & (row & 4 ? x : ~x) & (row & 2 ? y : ~y) &
              (row & 1 ? z : ~z);
    return bits;
  };
  emitLanewise<uint32_t>(d, lookUp, result, a, b, c);
}

void decodeShiftLeft(Decoder &d) {
  Type type = integerType(d);
  Register result = d.result(type), source = d.source(type);
  if (auto by = type.isWide() ? std::nullopt : constantShift(d, type))
    return emitLanewise<uint32_t>(
        d, [by = *by](uint32_t a) { return a << by; }, result, source);
  emitShift(d, type, result, source,
            [](uint64_t a, uint32_t by) { return by < 64 ? a << by : 0; });
}

void decodeShiftRight(Decoder &d) {
  Type type = integerType(d);
  Register result = d.result(type), source = d.source(type);
  if (type.bits == 32 && !type.isSigned())
    if (auto by = constantShift(d, type))
      return emitLanewise<uint32_t>(
          d, [by = *by](uint32_t a) { return a >> by; }, result, source);
  emitShift(d, type, result, source, [=](uint64_t a, uint32_t by) -> uint64_t {
    if (type.isSigned())
      return int64_t(a) >> std::min(by, 63u);
    return by < 64 ? a >> by : 0;
  });
}

void decodeFunnelShift(Decoder &d) {
  bool left =
      d.need(d.choose<bool>({{"l", true}, {"r", false}}), "a direction");
  bool clamps =
      d.need(d.choose<bool>({{"clamp", true}, {"wrap", false}}), "a mode");
  d.require("b32");
  emitModular<3>(d, b32Type, [=](uint32_t low, uint32_t high, uint32_t by) {
    by = clamps ? std::min(by, 32u) : by & 31;
    return uint32_t((uint64_t{high} << 32 | low) >> (left ? 32 - by : by));
  });
}

void decodeFieldExtract(Decoder &d) {
  Type type = wordType(d);
  auto extract = [=](uint64_t value, uint8_t position, uint8_t length) {
    return extractField(type, value, position, length);
  };
  emitExtended(d, extract, type, type, b32Type, b32Type);
}

void decodeFieldInsert(Decoder &d) {
  Type type = wordType(d);
  auto insert = [](uint64_t field, uint64_t base, uint8_t position,
                   uint8_t length) {
    if (position >= 64)
      return base;
    uint64_t mask = lowBits(length) << position;
    return (base & ~mask) | (field << position & mask);
  };
  emitExtended(d, insert, type, type, type, b32Type, b32Type);
}

void decodePermute(Decoder &d) {
  d.require("b32");
  auto mode = d.choose(permuteModes);
  emitModular<3>(d, b32Type, [=](uint32_t low, uint32_t high, uint32_t choice) {
    return permute(uint64_t{high} << 32 | low,
                   mode ? (*mode)[choice & 3] : choice);
  });
}

void decodeBitCount(Decoder &d) {
  Type type = wordType(d);
  bool ones = d.mnemonic() == "popc";
  auto count = [=](uint64_t a) {
    return ones ? std::popcount(a) : type.bits - std::bit_width(a);
  };
  emitExtended(d, count, b32Type, type);
}

void decodeBitFind(Decoder &d) {
  Type type = wordType(d);
  bool asShift = d.take("shiftamt");
  auto find = [=](uint64_t a) {
    int width = std::bit_width(isLess(type, a, 0) ? ~a : a);
    return asShift && width > 0 ? type.bits - width : width - 1;
  };
  emitExtended(d, find, b32Type, type);
}

void decodeBitReverse(Decoder &d) {
  Type type = wordType(d);
  emitExtended(
      d, [=](uint64_t a) { return llvm::reverseBits(a) >> (64 - type.bits); },
      type, type);
}

} // namespace tilefuzz::emulator
