// Sorts lines of sets: place k lies between the k-th of their least members and
// the k-th of their greatest.

#include "oracle/Ops.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

/// `endsOf` gives a member's two ends, and `between` the set from two.
template <typename T, typename EndsOf, typename Between>
static void sortByEnds(std::vector<T> &line, EndsOf endsOf, Between between) {
  std::vector<decltype(endsOf(line[0]).first)> lows, highs;
  for (const T &member : line) {
    lows.push_back(endsOf(member).first);
    highs.push_back(endsOf(member).second);
  }
  llvm::sort(lows);
  llvm::sort(highs);
  for (auto [member, low, high] : llvm::zip_equal(line, lows, highs))
    member = between(low, high);
}

static void sortLine(std::vector<Range> &line, DType dtype) {
  if (llvm::any_of(line, std::mem_fn(&Range::isUndefined))) {
    std::ranges::fill(line, Range::undefined());
    return;
  }
  sortByEnds(
      line,
      [&](const Range &x) {
        return std::pair(x.least(dtype), x.greatest(dtype));
      },
      [&](Wide low, Wide high) {
        Range range{int64_t(low), int64_t(high)};
        return range.isUndefined() ? Range::all(dtype) : range;
      });
}

static void sortLine(std::vector<Enclosure> &line, DType dtype) {
  Enclosure any;
  for (const Enclosure &member : line)
    any = any | member;
  if (any.may(Enclosure::Undefined | Enclosure::NaN)) {
    std::ranges::fill(line, any.isUndefined() ? Enclosure::undefined() : any);
    return;
  }
  sortByEnds(
      line,
      [](const Enclosure &x) { return std::pair(x.infimum(), x.supremum()); },
      [&](double low, double high) {
        // The zeros tie, so a place may get any that the line has.
        Enclosure set = Enclosure::between(low == 0 ? -0.0 : low,
                                           high == 0 ? 0.0 : high, dtype);
        set.flags &= any.flags;
        return set;
      });
}

template <typename T>
static Lanes<T> sortLines(const Lanes<T> &lanes, int64_t extent,
                          const program::Type &result, bool descends) {
  std::vector<T> line(extent);
  int64_t kept = result.shape.back();
  return Lanes<T>::generate(result.elements(), [&](int64_t lane) {
    int64_t place = lane % kept;
    if (place == 0) {
      for (int64_t step = 0; step < extent; ++step)
        line[step] = lanes[lane / kept * extent + step];
      sortLine(line, result.dtype);
    }
    return line[descends ? extent - 1 - place : place];
  });
}

Tile sort(const Tile &x, const program::Type &type, bool descends) {
  int64_t extent = x.type.shape.back();
  if (extent == 1)
    return x;
  if (x.integers)
    return {.type = type,
            .integers = sortLines(x.integers, extent, type, descends)};
  Tile result{type, sortLines(x.floats, extent, type, descends)};
  // Compilers find that copies of one product sort to that product.
  if (x.unrounded)
    result.unrounded =
        mapLanes(std::bit_or(), result.floats,
                 sortLines(mapLanes(std::bit_or(), x.floats, x.unrounded),
                           extent, type.withDType(DType::F64), descends));
  return result;
}

} // namespace tilefuzz::oracle
