// Integer arithmetic.

#include "emulator/instructions/Lanewise.h"

namespace tilefuzz::emulator {
namespace {

using Int128 = __int128;
using Uint128 = unsigned __int128;

uint64_t upperProduct(Type type, uint64_t a, uint64_t b) {
  Uint128 product = type.isSigned() ? Uint128(Int128(int64_t(a)) * int64_t(b))
                                    : Uint128(a) * b;
  return product >> type.bits;
}

/// One link in a chain of `add.cc`, `addc`, `mad.cc` and their like.
struct CarryStep {
  enum class Term { Plain, LowProduct, HighProduct };
  Type type;
  Term term = Term::Plain;
  bool subtracts = false;
  bool readsCarry = false;
  bool writesCarry = false;

  Uint128 compute(uint64_t a, uint64_t b, uint64_t c, uint32_t carry) const {
    uint64_t mask = lowBits(type.bits);
    if (term != Term::Plain)
      a = term == Term::LowProduct ? a * b : upperProduct(type, a, b);
    Uint128 rest = Uint128(c & mask) + (readsCarry ? carry & 1 : 0);
    return subtracts ? (a & mask) - rest : (a & mask) + rest;
  }
};

void emitCarryStep(Decoder &d, CarryStep step) {
  Type type = step.type;
  Register result = d.result(type), a = d.source(type), b = d.source(type);
  Register c = step.term == CarryStep::Term::Plain ? b : d.source(type);
  Register carry = d.symbols.carry();
  d.emit([=](Warp &warp) {
    for (unsigned lane : EachBit{warp.active()}) {
      Uint128 sum = step.compute(type.extend(warp.value(a, lane)),
                                 type.extend(warp.value(b, lane)),
                                 warp.value(c, lane), warp.value(carry, lane));
      warp.set(result, lane, sum);
      if (step.writesCarry)
        warp.set(carry, lane, sum >> type.bits & 1);
    }
  });
}

/// Emits `function` on each 16-bit half of two operands, extended to 64 bits.
template <class Function>
void emitPairwise(Decoder &d, Type type, Function function) {
  Type half = type.withBits(16);
  auto both = [=](uint64_t a, uint64_t b) {
    uint64_t low = function(half.extend(a), half.extend(b));
    uint64_t high = function(half.extend(a >> 16), half.extend(b >> 16));
    return (low & 0xFFFF) | high << 16;
  };
  emitExtended(d, both, type, type, type);
}

/// The next type, which may also be a pair of integers.
Type integerOrPairType(Decoder &d) {
  Type type = d.anyType();
  d.check(!type.isFloat() && type.bits >= 16);
  return type;
}

void emitWideMultiply(Decoder &d, Type type, bool adds) {
  d.check(!type.isWide());
  Type wide = type.withBits(2 * type.bits);
  if (adds)
    emitExtended(
        d, [](auto a, auto b, auto c) { return a * b + c; }, wide, type, type,
        wide);
  else
    emitExtended(d, std::multiplies(), wide, type, type);
}

} // namespace

void decodeIntegerAdd(Decoder &d) {
  Type type = integerOrPairType(d);
  bool subtracts = d.mnemonic().starts_with("sub");
  bool readsCarry = d.mnemonic().ends_with('c');
  if (type.count == 2) {
    d.check(d.mnemonic() == "add");
    return emitPairwise(d, type, std::plus());
  }
  if (bool writesCarry = d.take("cc"); writesCarry || readsCarry)
    return emitCarryStep(
        d, {type, CarryStep::Term::Plain, subtracts, readsCarry, writesCarry});
  if (type.isSigned() && type.bits == 32 && d.take("sat")) {
    auto saturating = [=](int64_t a, int64_t b) {
      return std::clamp<int64_t>(subtracts ? a - b : a + b, INT32_MIN,
                                 INT32_MAX);
    };
    return emitExtended(d, saturating, type, type, type);
  }
  if (subtracts)
    emitModular<2>(d, type, std::minus());
  else
    emitModular<2>(d, type, std::plus());
}

void decodeIntegerMultiply(Decoder &d) {
  Type type = integerType(d);
  bool adds = d.mnemonic() != "mul";
  bool readsCarry = d.mnemonic() == "madc";
  if (!readsCarry && d.take("wide"))
    return emitWideMultiply(d, type, adds);
  using Term = CarryStep::Term;
  Term term = d.need(
      d.choose<Term>({{"lo", Term::LowProduct}, {"hi", Term::HighProduct}}),
      "`.lo`, `.hi` or `.wide`");
  bool writesCarry = adds && d.take("cc");
  if (readsCarry || writesCarry || (adds && term == Term::HighProduct))
    emitCarryStep(d, {type, term, false, readsCarry, writesCarry});
  else if (term == Term::HighProduct)
    emitExtended(
        d, [=](auto a, auto b) { return upperProduct(type, a, b); }, type, type,
        type);
  else if (adds)
    emitModular<3>(d, type, [](auto a, auto b, auto c) { return a * b + c; });
  else
    emitModular<2>(d, type, std::multiplies());
}

void decodeIntegerDivide(Decoder &d) {
  Type type = integerType(d);
  bool remainder = d.mnemonic() == "rem";
  auto divide = [=](uint64_t a, uint64_t b) -> uint64_t {
    // The ISA leaves division by zero open; ptxas makes it all ones.
    if (b == 0)
      return ~uint64_t{0};
    if (!type.isSigned())
      return remainder ? a % b : a / b;
    if (int64_t(b) == -1)
      return remainder ? 0 : -a;
    return remainder ? int64_t(a) % int64_t(b) : int64_t(a) / int64_t(b);
  };
  emitExtended(d, divide, type, type, type);
}

void decodeIntegerSign(Decoder &d) {
  Type type = integerType(d);
  if (d.mnemonic() == "neg")
    return emitModular<1>(d, type, std::negate());
  emitExtended(
      d, [](uint64_t a) { return int64_t(a) < 0 ? -a : a; }, type, type);
}

void decodeIntegerExtreme(Decoder &d) {
  Type type = integerOrPairType(d);
  bool maximum = d.mnemonic() == "max";
  bool relu = type.isSigned() && d.take("relu");
  auto pick = [=](uint64_t a, uint64_t b) {
    uint64_t picked = isLess(type, a, b) == maximum ? b : a;
    return relu && int64_t(picked) < 0 ? 0 : picked;
  };
  if (type.count == 2)
    emitPairwise(d, type, pick);
  else
    emitExtended(d, pick, type, type, type);
}

void decodeDotProduct(Decoder &d) {
  unsigned terms = d.mnemonic() == "dp4a" ? 4 : 2;
  unsigned skipped =
      terms == 4 ? 0
                 : d.need(d.choose<unsigned>({{"lo", 0}, {"hi", 2}}), "a half");
  Type left = integerType(d).withBits(32 / terms);
  Type right = integerType(d).withBits(8);
  auto dot = [=](uint64_t a, uint64_t b, uint64_t sum) {
    for (unsigned i = 0; i < terms; ++i)
      sum += left.extend(a >> left.bits * i) *
             right.extend(b >> right.bits * (skipped + i));
    return sum;
  };
  emitExtended(d, dot, b32Type, b32Type, b32Type, b32Type);
}

} // namespace tilefuzz::emulator
