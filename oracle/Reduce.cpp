// Reductions and scans with one known op, and the places of extremes.

#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

namespace tilefuzz::oracle {

using program::OpKind;

static Tile sumAlong(const Tile &x, const Lines &lines,
                     const Contract &contract) {
  // Along an extent of 1 nothing is left to do, so a sum stays open.
  auto term = [&](int64_t lane) {
    return lines.extent == 1 ? OpenSum::termAt(x, lane)
                             : OpenSum::valueAt(x, lane);
  };
  auto extend = [&](OpenSum sum, int64_t lane) { return sum += term(lane); };
  return tileOfSums(x.type.withShape(lines.resultShape),
                    lines.fold(term, extend), contract);
}

static Tile extremeAlong(OpKind kind, const Tile &x, const Lines &lines,
                         const Contract &contract) {
  const Format &format = Format::of(x.type.dtype);
  auto choose = [&](const Enclosure &a, const Enclosure &b) {
    return extreme(kind, a, b, format, contract.propagatesNaN);
  };
  Tile result{x.type.withShape(lines.resultShape),
              lines.foldLanes(x.floats, choose)};
  // Compilers find that the extreme of copies of one product is that product.
  if (x.unrounded) {
    auto common = [](const Enclosure &a, const Enclosure &b) {
      return a == b ? a : Enclosure();
    };
    result.unrounded = mapLanes(std::bit_or(), result.floats,
                                lines.foldLanes(x.unrounded, common));
  }
  return result;
}

Tile fold(OpKind kind, const Tile &x, const Lines &lines,
          const Contract &contract) {
  if (x.floats && kind == OpKind::Add)
    return sumAlong(x, lines, contract);
  if (lines.extent == 1)
    return reshape(x, lines.resultShape);
  if (x.floats)
    return kind == OpKind::Mul ? multiplyAlong(x, lines, contract)
                               : extremeAlong(kind, x, lines, contract);
  auto apply = [&](const Range &a, const Range &b) {
    return accumulate(kind, a, b, x.type.dtype);
  };
  return {.type = x.type.withShape(lines.resultShape),
          .integers = lines.foldLanes(x.integers, apply)};
}

/// The steps of a line that may hold the first of its greatest members.
/// `endsAt(step)` gives the least and the greatest that a step may hold.
template <typename EndsAt>
static Range placesOfGreatest(int64_t extent, EndsAt endsAt) {
  auto floor = endsAt(0).first;
  Range places;
  for (int64_t step = 1; step < extent; ++step) {
    auto [least, greatest] = endsAt(step);
    if (greatest > floor)
      places.high = step;
    floor = std::max(floor, least);
  }
  while (endsAt(places.low).second < floor)
    ++places.low;
  return places;
}

static Range placesOfExtreme(const Tile &x, const Lines &lines, int64_t line,
                             int sign) {
  bool mayHaveNaN = false;
  for (int64_t step = 0; step < lines.extent; ++step) {
    int64_t lane = lines.laneAt(line, step);
    if (x.isUndefined(lane))
      return Range::undefined();
    mayHaveNaN |= x.floats && x.floats[lane].may(Enclosure::NaN);
  }
  if (mayHaveNaN)
    return {0, lines.extent - 1};
  auto oriented = [&](auto low, auto high) {
    return sign > 0 ? std::pair(low, high) : std::pair(-high, -low);
  };
  if (x.floats)
    return placesOfGreatest(lines.extent, [&](int64_t step) {
      const Enclosure &set = x.floats[lines.laneAt(line, step)];
      return oriented(set.infimum(), set.supremum());
    });
  return placesOfGreatest(lines.extent, [&](int64_t step) {
    const Range &range = x.integers[lines.laneAt(line, step)];
    return oriented(range.least(x.type.dtype), range.greatest(x.type.dtype));
  });
}

Tile reduce(OpKind kind, const Tile &x, int axis, const Contract &contract) {
  Lines lines(x.type.shape, axis);
  if (kind == OpKind::ReduceSum)
    return fold(OpKind::Add, x, lines, contract);
  if (info(kind).form == program::OpForm::Reduce)
    return fold(kind == OpKind::ReduceMax ? OpKind::Max : OpKind::Min, x, lines,
                contract);
  return {.type = program::Type::number(DType::I32, lines.resultShape),
          .integers = Lanes<Range>::generate(lines.count, [&](int64_t line) {
            return placesOfExtreme(x, lines, line,
                                   kind == OpKind::ArgMax ? 1 : -1);
          })};
}

} // namespace tilefuzz::oracle
