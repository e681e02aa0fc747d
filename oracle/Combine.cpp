// `reduce` and `scan` with a combiner.
//
// A part that is recognised has a bound that covers all brackets. Any other
// part that does not round has one result if the combiner is as associative as
// it must be, so one bracketing gives it, and others check it. The rest may be
// anything.

#include "oracle/Combiner.h"
#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/Ops.h"
#include "oracle/UndefinedOp.h"
#include "oracle/Welford.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using namespace program;

namespace {

/// Applies a combiner to all the lines of its operands at once.
class Sweep {
public:
  Sweep(const Combiner &combiner, llvm::ArrayRef<Tile> operands,
        const Lines &lines, const Contract &contract);

  /// The result for a part that does not round. Throws UndefinedOp.
  Tile resultOf(size_t part) const;

private:
  const Combiner &combiner;
  const Lines &lines;
  const Contract &contract;
  /// These hold line after line. A prefix combines its line up to its step.
  Parts elements, prefixes;
  /// Whether a NaN that the combiner may compare is in the prefix.
  std::vector<bool> isUnordered;

  Parts apply(const Parts &earlier, const Parts &later) const {
    return combiner.apply(earlier, later, contract);
  }
  std::vector<int64_t> placesFrom(int64_t firstStep) const;
  void doublePrefixes(int64_t distance);
  void checkLaws(size_t part) const;
  void requireSame(const Tile &x, const Tile &y, llvm::ArrayRef<int64_t> places,
                   std::string_view cause) const;
};

} // namespace

/// The lanes that lie `distance` before each of `places`.
static Parts before(int64_t distance, const Parts &parts,
                    std::vector<int64_t> places) {
  for (int64_t &place : places)
    place -= distance;
  Parts picked;
  for (const Tile &part : parts)
    picked.push_back(pick(part, {int64_t(places.size())}, places));
  return picked;
}

Sweep::Sweep(const Combiner &combiner, llvm::ArrayRef<Tile> operands,
             const Lines &lines, const Contract &contract)
    : combiner(combiner), lines(lines), contract(contract) {
  std::vector<int64_t> lanes;
  bool compares = combiner.comparesFloats();
  lines.forEach([&](int64_t, int64_t step, int64_t lane) {
    lanes.push_back(lane);
    bool hasNaN = compares && llvm::any_of(operands, [&](const Tile &x) {
                    return x.floats && x.floats[lane].may(Enclosure::NaN);
                  });
    isUnordered.push_back(hasNaN || (step > 0 && isUnordered.back()));
  });
  elements = prefixes = before(0, operands, lanes);
  for (int64_t distance = 1; distance < lines.extent; distance *= 2)
    doublePrefixes(distance);
}

std::vector<int64_t> Sweep::placesFrom(int64_t firstStep) const {
  return stridedIndices({lines.count, lines.extent - firstStep},
                        {lines.extent, 1}, firstStep);
}

/// Before, each prefix reaches `distance` steps back; afterwards, twice as
/// many.
void Sweep::doublePrefixes(int64_t distance) {
  std::vector<int64_t> places = placesFrom(distance);
  Parts longer =
      apply(before(distance, prefixes, places), before(0, prefixes, places));
  std::vector<int64_t> sources(lines.count * lines.extent);
  for (auto [source, place] : llvm::enumerate(places))
    sources[place] = int64_t(source);
  Tile grows{.integers =
                 Lanes<Range>::generate(sources.size(), [&](int64_t place) {
                   return Range::exactly(place % lines.extent >= distance);
                 })};
  for (auto [prefix, grown] :
       llvm::zip_equal(prefixes, before(0, longer, sources)))
    prefix = select(grows, grown, prefix);
}

static bool mayBeSame(const Tile &x, const Tile &y, int64_t lane) {
  if (x.isUndefined(lane) || y.isUndefined(lane))
    return true;
  if (x.integers)
    return compare(OpKind::Eq, x.integers[lane], y.integers[lane], x.type.dtype)
        .contains(1);
  const Enclosure &a = x.floats[lane], &b = y.floats[lane];
  return a.may(b.flags & Enclosure::NaN) ||
         compare(OpKind::Eq, a, b).contains(1);
}

void Sweep::requireSame(const Tile &x, const Tile &y,
                        llvm::ArrayRef<int64_t> places,
                        std::string_view cause) const {
  for (int64_t lane = 0; lane < x.size(); ++lane)
    if (!isUnordered[places[lane]] && !mayBeSame(x, y, lane))
      throw UndefinedOp(
          fmt::format("has a combiner that gives {} or {}, depending on the {}",
                      x.describe(lane), y.describe(lane), cause));
}

/// Tries the laws on each element, with the one and with all that come before.
void Sweep::checkLaws(size_t part) const {
  for (const Parts *earlier : {&elements, &prefixes}) {
    if (lines.kind == Lines::Kind::Reduce) {
      std::vector<int64_t> places = placesFrom(1);
      Parts x = before(1, *earlier, places), y = before(0, elements, places);
      requireSame(apply(x, y)[part], apply(y, x)[part], places, "order");
    }
    if (lines.extent == 2)
      return;
    std::vector<int64_t> places = placesFrom(2);
    Parts x = before(2, *earlier, places), y = before(1, elements, places),
          z = before(0, elements, places);
    Tile fromLeft = apply(apply(x, y), z)[part];
    requireSame(fromLeft, apply(x, apply(y, z))[part], places, "brackets");
    if (earlier == &prefixes)
      requireSame(fromLeft, before(0, prefixes, places)[part], places,
                  "brackets");
  }
}

Tile Sweep::resultOf(size_t part) const {
  checkLaws(part);
  std::vector<int64_t> places(elementCount(lines.resultShape));
  lines.forEach([&](int64_t line, int64_t step, int64_t lane) {
    places[lines.kind == Lines::Kind::Reduce ? line : lane] =
        line * lines.extent + step;
  });
  Tile result = pick(prefixes[part], lines.resultShape, places);
  result.sums = {};
  // Zeros compare as equal, so other brackets may choose the other.
  auto eitherZero = [](const Enclosure &set) {
    return set |
           Enclosure::only(set.may(Enclosure::Zeros) ? Enclosure::Zeros : 0);
  };
  for (Lanes<Enclosure> *lanes : {&result.floats, &result.unrounded})
    if (*lanes)
      *lanes = mapLanes(eitherZero, *lanes);
  Tile isOpen{.integers =
                  Lanes<Range>::generate(places.size(), [&](int64_t lane) {
                    return Range{0, isUnordered[places[lane]]};
                  })};
  return select(isOpen, Tile::anything(result.type), result);
}

/// Any value, on the lines that have no undefined lane.
static Tile unbounded(size_t part, llvm::ArrayRef<Tile> operands,
                      const Lines &lines) {
  auto stateAt = [&](int64_t lane) {
    bool isUndefined = llvm::any_of(
        operands, [&](const Tile &x) { return x.isUndefined(lane); });
    return isUndefined ? Range::undefined() : Range();
  };
  Tile isDefined{.integers =
                     lines.fold(stateAt, [&](const Range &state, int64_t lane) {
                       return state | stateAt(lane);
                     })};
  Tile all = Tile::anything(operands[part].type.withShape(lines.resultShape));
  return select(isDefined, all, all);
}

static Lines linesOf(const Program &program, const Op &op) {
  Lines::Kind scan =
      op.attributes.reverse ? Lines::Kind::ReverseScan : Lines::Kind::Scan;
  return {program.typeOf(op.operands[0]).shape, op.attributes.axis,
          op.kind == OpKind::Scan ? scan : Lines::Kind::Reduce};
}

std::vector<Tile> combine(const Program &program, const Op &op,
                          llvm::ArrayRef<Tile> operands,
                          const Contract &contract) {
  Combiner combiner(program, op.regions.front());
  Lines lines = linesOf(program, op);
  std::optional<Sweep> sweep;
  std::optional<Welford> welford =
      op.kind == OpKind::Reduce ? Welford::recognise(combiner) : std::nullopt;
  auto resultOf = [&](size_t part) {
    const Tile &x = operands[part];
    if (std::optional<OpKind> kind = combiner.simpleOp(part))
      return fold(*kind, x, lines, contract);
    if (lines.extent == 1)
      return reshape(x, lines.resultShape);
    if (std::optional<OpKind> kind = combiner.extremeThatKeepsNaN(part))
      return fold(*kind, x, lines, {.propagatesNaN = true});
    if (welford)
      return welford->reduce(part, operands, lines, contract);
    if (combiner.isRecurrence(part) && op.kind == OpKind::Reduce)
      throw UndefinedOp("has a combiner whose result depends on the order");
    if (combiner.isRecurrence(part))
      return recurAlong(x, operands[1 - part], lines, contract);
    if (combiner.rounds(part))
      return unbounded(part, operands, lines);
    if (!sweep)
      sweep.emplace(combiner, operands, lines, contract);
    return sweep->resultOf(part);
  };
  Parts results;
  for (size_t part = 0; part < combiner.parts(); ++part)
    results.push_back(resultOf(part));
  return results;
}

int64_t workToCombine(const Program &program, const Op &op) {
  constexpr int applicationsInLaws = 12;
  Combiner combiner(program, op.regions.front());
  Lines lines = linesOf(program, op);
  int64_t applications =
      std::bit_width(uint64_t(lines.extent)) + applicationsInLaws;
  int64_t perElement = 0;
  for (size_t part = 0; part < combiner.parts(); ++part)
    perElement +=
        combiner.simpleOp(part) || combiner.extremeThatKeepsNaN(part) ||
                combiner.rounds(part)
            ? 1
            : applications * int64_t(op.regions.front().ops.size() + 1);
  return lines.count * lines.extent * perElement;
}

} // namespace tilefuzz::oracle
