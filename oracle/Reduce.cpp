// Sums, maxima and minima along one axis.

#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

namespace tilefuzz::oracle {

using program::OpKind;

/// Combines `term(lane)` over the lanes along `axis` of `shape`.
template <typename Term, typename Combine>
static auto fold(const program::Shape &shape, int axis, Term term,
                 Combine combine) {
  int64_t extent = shape[axis], stride = 1;
  for (size_t later = axis + 1; later < shape.size(); ++later)
    stride *= shape[later];
  return Lanes<decltype(term(0))>::generate(
      program::elementCount(shape) / extent, [&](int64_t lane) {
        int64_t first = lane / stride * stride * extent + lane % stride;
        auto result = term(first);
        for (int64_t step = 1; step < extent; ++step)
          result = combine(result, term(first + step * stride));
        return result;
      });
}

/// With an `Extra` of DType for ranges, and of Format for enclosures.
template <typename Set, typename Extra>
static Lanes<Set> foldSets(OpKind kind, const Lanes<Set> &lanes,
                           const program::Shape &shape, int axis,
                           const Extra &extra) {
  return fold(
      shape, axis, [&](int64_t lane) { return lanes[lane]; },
      [&](const Set &x, const Set &y) {
        if (kind == OpKind::ReduceSum)
          return add(x, y, extra);
        return kind == OpKind::ReduceMax ? maximum(x, y, extra)
                                         : minimum(x, y, extra);
      });
}

Tile reduce(OpKind kind, const Tile &x, int axis, const Contract &contract) {
  const program::Shape &shape = x.type.shape;
  Tile result{x.type};
  result.type.shape.erase(result.type.shape.begin() + axis);
  if (x.integers) {
    result.integers = foldSets(kind, x.integers, shape, axis, x.type.dtype);
    return result;
  }
  // Along an extent of 1 nothing is left to do, so a sum stays open.
  bool isMove = shape[axis] == 1;
  if (kind == OpKind::ReduceSum) {
    auto term = [&](int64_t lane) {
      return isMove ? OpenSum::termAt(x, lane) : OpenSum::valueAt(x, lane);
    };
    auto join = [](OpenSum sum, const OpenSum &next) { return sum += next; };
    return tileOfSums(result.type, fold(shape, axis, term, join), contract);
  }
  if (isMove)
    return reshape(x, result.type.shape);
  const Format &format = Format::of(x.type.dtype);
  result.floats = foldSets(kind, x.floats, shape, axis, format);
  // Compilers find that the extreme of copies of one product is that product.
  if (x.unrounded) {
    auto common = [](const Enclosure &a, const Enclosure &b) {
      return a == b ? a : Enclosure();
    };
    auto term = [&](int64_t lane) { return x.unrounded[lane]; };
    result.unrounded =
        mapLanes(std::bit_or(), result.floats, fold(shape, axis, term, common));
  }
  return result;
}

} // namespace tilefuzz::oracle
