// Turns a set into runs of bit patterns, and those into a set of another dtype.

#include "oracle/FloatArithmetic.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

namespace {

/// Consecutive patterns with one top bit. Every dtype is monotonic on them.
struct Run {
  Bits first, last;
};
using Runs = llvm::SmallVector<Run, 8>;

} // namespace

static Bits topBit(DType dtype) { return Bits(1) << (bitWidth(dtype) - 1); }

/// The magnitude that comes just before those of the NaNs.
static double lastNumber(DType dtype) {
  return info(dtype).hasInfinity ? INFINITY : largestFinite(dtype);
}

static Runs runsOf(const Enclosure &set, DType dtype) {
  Runs runs;
  for (Piece piece : piecesOf(set)) {
    Bits first = encodeFloat(dtype, piece.first),
         last = encodeFloat(dtype, piece.last);
    runs.push_back({std::min(first, last), std::max(first, last)});
  }
  if (set.may(Enclosure::NaN))
    for (Bits sign : {Bits(0), topBit(dtype)})
      runs.push_back({sign | (encodeFloat(dtype, lastNumber(dtype)) + 1),
                      sign | (topBit(dtype) - 1)});
  return runs;
}

static Runs runsOf(const Range &range, DType dtype) {
  Bits first = encodeInteger(dtype, range.low),
       last = encodeInteger(dtype, range.high);
  Bits top = topBit(dtype);
  if ((first & top) == (last & top))
    return {{first, last}};
  return {{first, first | (top - 1)}, {last & top, last}};
}

static void decode(Run run, DType dtype, Range &range) {
  range = {decodeInteger(dtype, run.first), decodeInteger(dtype, run.last)};
}

static void decode(Run run, DType dtype, Enclosure &set) {
  double nearest = decodeFloat(dtype, run.first),
         farthest = decodeFloat(dtype, run.last);
  set = Enclosure::only(std::isnan(farthest) ? Enclosure::NaN : 0);
  if (std::isnan(nearest))
    return;
  Enclosure numbers = Enclosure::between(
      std::abs(nearest), std::fmin(std::abs(farthest), lastNumber(dtype)),
      dtype);
  set = set | (std::signbit(nearest) ? negate(numbers) : numbers);
}

template <typename Set>
static Lanes<Set> reinterpret(const Tile &x, DType to) {
  auto convert = [&](const auto &source) {
    if (source.isUndefined())
      return Set::undefined();
    std::optional<Set> all;
    for (Run run : runsOf(source, x.type.dtype)) {
      Set part;
      decode(run, to, part);
      all = all.value_or(part) | part;
    }
    return all.value_or(Set());
  };
  return x.floats ? mapLanes(convert, x.floats) : mapLanes(convert, x.integers);
}

static bool hasRoundedProduct(const Tile &x) {
  return x.unrounded &&
         llvm::is_contained(
             mapLanes(std::not_equal_to(), x.floats, x.unrounded), true);
}

/// Compilers erase a bitcast that is undone, and know `neg` and `abs` by what
/// they do to bits. So products and sums may come out at the other end.
Tile bitcast(const Tile &x, DType to) {
  Tile result{.type = x.type.withDType(to),
              .filler = x.filler,
              .hidesProduct = x.hidesProduct || hasRoundedProduct(x)};
  if (isInteger(to)) {
    result.integers = reinterpret<Range>(x, to);
    if (x.integers || isOpen(x))
      result.sums = x.sums;
    return result;
  }
  result.floats = reinterpret<Enclosure>(x, to);
  if (x.integers && x.sums && x.sums[0].dtype == to)
    result.sums = x.sums;
  if (result.hidesProduct)
    result.unrounded = mapLanes(
        [&](const Enclosure &set) {
          return beforeRounding(set, Format::of(to));
        },
        result.floats);
  return result;
}

} // namespace tilefuzz::oracle
