// Instructions through which the lanes of a warp exchange values.

#include "emulator/instructions/Collective.h"

#include "emulator/instructions/FloatMode.h"
#include "emulator/instructions/Lanewise.h"

namespace tilefuzz::emulator {
namespace {

enum class Shuffle { Up, Down, Butterfly, Index };

constexpr Choice<Shuffle> shuffles[] = {{"up", Shuffle::Up},
                                        {"down", Shuffle::Down},
                                        {"bfly", Shuffle::Butterfly},
                                        {"idx", Shuffle::Index}};

/// The lane that `lane` reads, unless that is outside its segment.
std::optional<int> shuffleSource(Shuffle shuffle, int lane, uint32_t operand,
                                 uint32_t control) {
  int distance = operand & 31;
  int segment = control >> 8 & 31;
  int bound = (lane & segment) | (control & 31 & ~segment);
  int source = shuffle == Shuffle::Up     ? lane - distance
               : shuffle == Shuffle::Down ? lane + distance
               : shuffle == Shuffle::Butterfly
                   ? lane ^ distance
                   : (lane & segment) | (distance & ~segment);
  bool inside = shuffle == Shuffle::Up ? source >= bound : source <= bound;
  return inside ? std::optional(source) : std::nullopt;
}

using Vote = uint32_t (*)(LaneMask ayes, LaneMask voters);

constexpr Choice<Vote> votes[] = {
    {"ballot", [](LaneMask ayes, LaneMask) { return ayes; }},
    {"any", [](LaneMask ayes, LaneMask) -> uint32_t { return ayes != 0; }},
    {"all",
     [](LaneMask ayes, LaneMask all) -> uint32_t { return ayes == all; }},
    {"uni",
     [](LaneMask ayes, LaneMask all) -> uint32_t {
       return ayes == 0 || ayes == all;
     }},
};

/// On 32-bit values extended by their type, so signed order serves both.
using Reduction = int64_t (*)(int64_t, int64_t);

constexpr Choice<Reduction> reductions[] = {
    {"add", [](int64_t a, int64_t b) { return a + b; }},
    {"min", [](int64_t a, int64_t b) { return std::min(a, b); }},
    {"max", [](int64_t a, int64_t b) { return std::max(a, b); }},
    {"and", [](int64_t a, int64_t b) { return a & b; }},
    {"or", [](int64_t a, int64_t b) { return a | b; }},
    {"xor", [](int64_t a, int64_t b) { return a ^ b; }},
};

template <bool Maximum, bool KeepsNaN>
int64_t extremeOfSingles(int64_t a, int64_t b) {
  return int64_t(floatExtreme(f32, Maximum, a, b, KeepsNaN));
}

Reduction takeReduction(Decoder &d, Type type) {
  bool keepsNaN = type.isFloat() && d.take("NaN");
  return d.need(
      !type.isFloat() ? d.choose(reductions)
      : keepsNaN
          ? d.choose<Reduction>({{"min", extremeOfSingles<false, true>},
                                 {"max", extremeOfSingles<true, true>}})
          : d.choose<Reduction>({{"min", extremeOfSingles<false, false>},
                                 {"max", extremeOfSingles<true, false>}}),
      "an operation");
}

} // namespace

void decodeShuffle(Decoder &d) {
  d.require("sync");
  d.require("b32");
  Shuffle shuffle = d.need(d.choose(shuffles), "a mode");
  auto [result, inRange] = d.resultAndPredicate(b32Type);
  Register value = d.source(b32Type), operand = d.source(b32Type),
           control = d.source(b32Type);
  emitForMembers(d, value, [=](Warp &warp, const Lanes &, const Lanes &offers) {
    Lanes values;
    Lanes valid;
    for (int lane = 0; lane < warpSize; ++lane) {
      auto source = shuffleSource(shuffle, lane, warp.lanes(operand)[lane],
                                  warp.lanes(control)[lane]);
      values[lane] = offers[source.value_or(lane)];
      valid[lane] = source.has_value();
    }
    warp.write(result, values);
    warp.write(inRange, valid);
  });
}

void decodeVote(Decoder &d) {
  d.require("sync");
  Vote vote = d.need(d.choose(votes), "a mode");
  Register result = d.result(d.type());
  Predicate predicate = d.predicate();
  emitForMembers(d, predicate.value,
                 [=](Warp &warp, const Lanes &members, const Lanes &offers) {
                   LaneMask ayes = 0;
                   for (unsigned lane = 0; lane < warpSize; ++lane)
                     ayes |= ((offers[lane] & 1) ^ predicate.negated) << lane;
                   for (unsigned lane : EachBit{warp.active()})
                     warp.set(result, lane,
                              vote(ayes & members[lane], members[lane]));
                 });
}

void decodeWarpReduce(Decoder &d) {
  d.require("sync");
  Type type = d.type();
  d.check(type.bits == 32 && type.count == 1);
  Reduction reduce = takeReduction(d, type);
  uint64_t kept =
      type.isFloat() && d.take("abs") ? ~f32.signBit() : ~uint64_t{0};
  Register result = d.result(type), source = d.source(type);
  emitForMembers(
      d, source, [=](Warp &warp, const Lanes &members, const Lanes &offers) {
        WideLanes values;
        for (unsigned lane = 0; lane < warpSize; ++lane)
          values[lane] = type.extend(offers[lane]) & kept;
        LaneMask reduced = 0;
        int64_t total = 0;
        for (unsigned lane : EachBit{warp.active()}) {
          LaneMask self = 1u << lane;
          if (LaneMask group = members[lane] | self; group != reduced) {
            total = values[lane];
            for (unsigned other : EachBit{group & ~self})
              total = reduce(total, values[other]);
            reduced = group;
          }
          warp.set(result, lane, total);
        }
      });
}

void decodeElect(Decoder &d) {
  d.require("sync");
  auto [leader, elected] = d.resultAndPredicate(b32Type);
  emitForMembers(d, d.symbols.sink(),
                 [=](Warp &warp, const Lanes &members, const Lanes &) {
                   for (unsigned lane : EachBit{warp.active()}) {
                     unsigned first = std::countr_zero(members[lane]);
                     warp.set(leader, lane, first);
                     warp.set(elected, lane, lane == first);
                   }
                 });
}

void decodeActiveMask(Decoder &d) {
  d.require("b32");
  Register result = d.result(b32Type);
  d.emit([=](Warp &warp) { warp.writeUniform(result, warp.active()); });
}

} // namespace tilefuzz::emulator
