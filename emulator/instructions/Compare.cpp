// Comparison and selection.

#include "emulator/instructions/FloatMode.h"
#include "emulator/instructions/Lanewise.h"

#include <cmath>

namespace tilefuzz::emulator {
namespace {

/// A comparison is the set of these relations for which it holds.
enum Relation : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

constexpr Choice<unsigned> comparisons[] = {
    {"eq", Equal},
    {"ne", Less | Greater},
    {"lt", Less},
    {"le", Less | Equal},
    {"gt", Greater},
    {"ge", Greater | Equal},
    {"lo", Less},
    {"ls", Less | Equal},
    {"hi", Greater},
    {"hs", Greater | Equal},
    {"equ", Unordered | Equal},
    {"neu", Unordered | Less | Greater},
    {"ltu", Unordered | Less},
    {"leu", Unordered | Less | Equal},
    {"gtu", Unordered | Greater},
    {"geu", Unordered | Greater | Equal},
    {"num", Less | Equal | Greater},
    {"nan", Unordered},
};

template <class T>
uint32_t holds(unsigned comparison, T a, T b) {
  unsigned relation = a < b    ? Less
                      : a > b  ? Greater
                      : a == b ? Equal
                               : Unordered;
  return (comparison & relation) != 0;
}

struct Comparison {
  FloatMode mode;
  unsigned relations;
  Register a, b;

  LaneMask evaluate(const Warp &warp, unsigned element) const {
    Type type = mode.type;
    WideLanes x = warp.read(a, type), y = warp.read(b, type);
    unsigned shift = element * type.elementBits();
    LaneMask truth = 0;
    for (unsigned lane = 0; lane < warpSize; ++lane)
      truth |= test(x[lane] >> shift, y[lane] >> shift) << lane;
    return truth;
  }

  uint32_t test(uint64_t x, uint64_t y) const {
    if (mode.type.isFloat())
      return holds(relations, mode.decode(x), mode.decode(y));
    return mode.type.isSigned() ? holds<int64_t>(relations, x, y)
                                : holds(relations, x, y);
  }
};

/// Emits a plain comparison of 32-bit values as `T`, which vectorises.
template <class T>
void emitWordComparison(Decoder &d, Register result, const Comparison &test) {
  auto compare = [relations = test.relations](uint32_t a, uint32_t b) {
    return holds(relations, std::bit_cast<T>(a), std::bit_cast<T>(b));
  };
  emitLanewise<uint32_t>(d, compare, result, test.a, test.b);
}

using Combiner = LaneMask (*)(LaneMask, LaneMask);

constexpr Choice<Combiner> combiners[] = {
    {"and", [](LaneMask a, LaneMask b) { return a & b; }},
    {"or", [](LaneMask a, LaneMask b) { return a | b; }},
    {"xor", [](LaneMask a, LaneMask b) { return a ^ b; }},
};

/// Each is a set of the results of `std::fpclassify`. Zero counts as normal.
constexpr Choice<unsigned> floatClasses[] = {
    {"finite", 1 << FP_ZERO | 1 << FP_SUBNORMAL | 1 << FP_NORMAL},
    {"infinite", 1 << FP_INFINITE},
    {"number", ~(1u << FP_NAN)},
    {"notanumber", 1 << FP_NAN},
    {"normal", 1 << FP_ZERO | 1 << FP_NORMAL},
    {"subnormal", 1 << FP_SUBNORMAL},
};

} // namespace

void decodeSetPredicate(Decoder &d) {
  Type type = d.type();
  FloatMode mode{type, type.isFloat() && d.take("ftz")};
  unsigned relations = d.need(d.choose(comparisons), "a comparison");
  Combiner combine = d.choose(combiners).value_or(nullptr);
  bool single = d.peek().kind != Operand::Kind::Pair;
  auto [first, second] = d.resultAndPredicate(predicateType);
  Comparison test{mode, relations, d.source(type), d.source(type)};

  if (single && !combine && !mode.flushes && type.elementBits() == 32) {
    if (type.isFloat())
      return emitWordComparison<float>(d, first, test);
    return type.isSigned() ? emitWordComparison<int32_t>(d, first, test)
                           : emitWordComparison<uint32_t>(d, first, test);
  }
  Predicate other = combine ? d.predicate() : Predicate{};
  d.emit([=](Warp &warp) {
    LaneMask p = test.evaluate(warp, 0);
    LaneMask q = type.count == 2 ? test.evaluate(warp, 1) : ~p;
    if (combine) {
      p = combine(p, warp.where(other));
      q = combine(q, warp.where(other));
    }
    warp.writePredicate(first, p);
    warp.writePredicate(second, q);
  });
}

void decodeSet(Decoder &d) {
  Type to = d.type(), from = d.type();
  d.check(to.bits == 16 || to.bits == 32);
  d.check(from.count == 1 ? to.count == 1
                          : to.bits == 32 && (!to.isFloat() || to.count == 2));
  FloatMode mode{from, d.take("ftz") && from.isFloat()};
  unsigned relations = d.need(d.choose(comparisons), "a comparison");
  Combiner combine = d.choose(combiners).value_or(nullptr);
  Register result = d.result(to);
  Comparison test{mode, relations, d.source(from), d.source(from)};
  Predicate other = combine ? d.predicate() : Predicate{};
  // Each half of a pair answers in its own half of the result.
  unsigned width = to.bits / from.count;
  uint32_t truth = to.isFloat() ? FloatMode{to}.encode(1) : ~0u >> (32 - width);
  d.emit([=](Warp &warp) {
    Lanes values = {};
    for (unsigned element = 0; element < from.count; ++element) {
      LaneMask holding = test.evaluate(warp, element);
      if (combine)
        holding = combine(holding, warp.where(other));
      for (unsigned lane = 0; lane < warpSize; ++lane)
        values[lane] |= (holding >> lane & 1 ? truth : 0) << element * width;
    }
    warp.write(result, values);
  });
}

void decodeSelect(Decoder &d) {
  Type type = d.type();
  Register result = d.result(type), a = d.source(type), b = d.source(type);
  Predicate choice = d.predicate();
  if (choice.negated)
    std::swap(a, b);
  d.setRole(Instruction::Role::Moves);
  d.emit([=](Warp &warp) {
    auto select = [&](Register to, Register ifTrue, Register ifFalse) {
      Lanes values;
      for (unsigned lane = 0; lane < warpSize; ++lane) {
        uint32_t taken = -(warp.lanes(choice.value)[lane] & 1);
        values[lane] = (warp.lanes(ifTrue)[lane] & taken) |
                       (warp.lanes(ifFalse)[lane] & ~taken);
      }
      warp.write(to, values);
    };
    select(result, a, b);
    if (type.isWide())
      select(result.upperHalf(), a.upperHalf(), b.upperHalf());
  });
}

void decodeClassify(Decoder &d) {
  unsigned classes = d.need(d.choose(floatClasses), "a class");
  Type type = d.type();
  d.check(type.is(f32) || type.is(f64));
  auto classify = [=](uint64_t a) {
    int found = type.isWide()
                    ? std::fpclassify(std::bit_cast<double>(a))
                    : std::fpclassify(std::bit_cast<float>(uint32_t(a)));
    return classes >> found & 1;
  };
  emitExtended(d, classify, predicateType, type);
}

} // namespace tilefuzz::emulator
