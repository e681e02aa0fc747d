// Computes the ends of a range without overflow, and then wraps them.

#include "oracle/IntegerArithmetic.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace tilefuzz::oracle {

using program::OpKind;

Range wrap(Wide low, Wide high, DType dtype) {
  assert(dtype != DType::I1 && "an i1 has no arithmetic");
  int64_t first = decodeInteger(dtype, Bits(low));
  int64_t last = decodeInteger(dtype, Bits(high));
  return Wide(last) - first == high - low ? Range{first, last}
                                          : Range::all(dtype);
}

static bool eitherUndefined(const Range &x, const Range &y) {
  return x.isUndefined() || y.isUndefined();
}

/// Whether an operand is `value`, which decides the result even if the other is
/// undefined.
static bool eitherIs(int64_t value, const Range &x, const Range &y) {
  return x == Range::exactly(value) || y == Range::exactly(value);
}

/// For an operation that is monotonic in each operand.
template <typename Operation>
static Range atCorners(const Range &x, const Range &y, DType dtype,
                       Operation operation) {
  if (eitherUndefined(x, y))
    return Range::undefined();
  Wide a = x.least(dtype), b = x.greatest(dtype);
  Wide c = y.least(dtype), d = y.greatest(dtype);
  if (a == b && c == d)
    return Range::exactly(decodeInteger(dtype, Bits(operation(a, c))));
  auto [low, high] = std::minmax(
      {operation(a, c), operation(a, d), operation(b, c), operation(b, d)});
  return wrap(low, high, dtype);
}

/// For operations whose bits do not depend on the sign. The product of two u64s
/// would not fit in a Wide.
static DType signless(DType dtype) {
  return dtype == DType::U64 ? DType::I64 : dtype;
}

Range add(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, signless(dtype), std::plus());
}

Range subtract(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, signless(dtype), std::minus());
}

Range multiply(const Range &x, const Range &y, DType dtype) {
  if (eitherIs(0, x, y))
    return Range::exactly(0);
  return atCorners(x, y, signless(dtype), std::multiplies());
}

Range absolute(const Range &x, DType dtype) {
  if (x.isUndefined() || x.low >= 0 || isUnsigned(dtype))
    return x;
  Wide low = x.low, high = x.high;
  return wrap(std::max<Wide>(-high, 0), std::max(-low, high), dtype);
}

bool canShift(const Range &count, DType dtype) {
  return !count.isUndefined() && count.low >= 0 && count.high < bitWidth(dtype);
}

Range shiftLeft(const Range &x, const Range &count, DType dtype) {
  if (!canShift(count, dtype))
    return Range::undefined();
  return atCorners(x, count, signless(dtype),
                   [](Wide a, Wide b) { return a << b; });
}

Range shiftRight(const Range &x, const Range &count, DType dtype) {
  if (!canShift(count, dtype))
    return Range::undefined();
  return atCorners(x, count, dtype, [](Wide a, Wide b) { return a >> b; });
}

Range minimum(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, [](Wide a, Wide b) { return std::min(a, b); });
}

Range maximum(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, [](Wide a, Wide b) { return std::max(a, b); });
}

bool canDivide(const Range &x, const Range &y, DType dtype) {
  bool mayOverflow = !isUnsigned(dtype) && y.contains(-1) &&
                     (x.isUndefined() || x.low == Range::all(dtype).low);
  return !y.isUndefined() && !y.contains(0) && !mayOverflow;
}

Range divide(const Range &x, const Range &y, DType dtype) {
  if (!canDivide(x, y, dtype))
    return Range::undefined();
  return atCorners(x, y, dtype, std::divides());
}

Range remainder(const Range &x, const Range &y, DType dtype) {
  if (x.isUndefined() || !canDivide(x, y, dtype))
    return Range::undefined();
  Wide low = x.least(dtype), high = x.greatest(dtype), by = y.least(dtype);
  if (y.isExact() && low / by == high / by)
    return wrap(low % by, high % by, dtype);
  Wide most = (by > 0 ? y.greatest(dtype) : -by) - 1;
  return wrap(std::clamp<Wide>(low, -most, 0), std::clamp<Wide>(high, 0, most),
              dtype);
}

/// `operation` works on each bit alone and keeps zeros zero.
template <typename Operation>
static Range bitwise(const Range &x, const Range &y, DType dtype,
                     Operation operation) {
  if (x.isExact() && y.isExact())
    return Range::exactly(operation(x.low, y.low));
  if (eitherUndefined(x, y))
    return Range::undefined();
  if (x.low < 0 || y.low < 0)
    return Range::all(dtype);
  int width = std::bit_width(uint64_t(x.high | y.high));
  return {0, int64_t(llvm::maskTrailingOnes<uint64_t>(width))};
}

Range bitAnd(const Range &x, const Range &y, DType dtype) {
  if (eitherIs(0, x, y))
    return Range::exactly(0);
  Range result = bitwise(x, y, dtype, std::bit_and());
  if (result.low < result.high)
    for (const Range &operand : {x, y})
      if (operand.low >= 0)
        result = {0, std::min(result.high, operand.high)};
  return result;
}

Range bitOr(const Range &x, const Range &y, DType dtype) {
  if (int64_t ones = decodeInteger(dtype, ~Bits(0)); eitherIs(ones, x, y))
    return Range::exactly(ones);
  Range result = bitwise(x, y, dtype, std::bit_or());
  if (result.low == 0)
    result.low = std::max(x.low, y.low);
  return result;
}

Range bitXor(const Range &x, const Range &y, DType dtype) {
  return bitwise(x, y, dtype, std::bit_xor());
}

Range bitNot(const Range &x, DType dtype) {
  if (x.isUndefined())
    return x;
  return {decodeInteger(dtype, ~Bits(x.high)),
          decodeInteger(dtype, ~Bits(x.low))};
}

Range accumulate(OpKind kind, const Range &x, const Range &y, DType dtype) {
  using Row = std::pair<OpKind, Range (*)(const Range &, const Range &, DType)>;
  static constexpr auto table = std::to_array<Row>({{OpKind::Add, add},
                                                    {OpKind::Mul, multiply},
                                                    {OpKind::Min, minimum},
                                                    {OpKind::Max, maximum},
                                                    {OpKind::And, bitAnd},
                                                    {OpKind::Or, bitOr},
                                                    {OpKind::Xor, bitXor}});
  const Row *row = std::ranges::find(table, kind, &Row::first);
  assert(row != table.end());
  return row->second(x, y, dtype);
}

Range compareOutcomes(OpKind kind, Outcomes outcomes) {
  assert(info(kind).form == program::OpForm::Compare);
  bool isNe = kind == OpKind::Ne;
  bool mayHold = false, mayFail = false;
  auto consider = [&](bool possible, bool holds) {
    (holds ? mayHold : mayFail) |= possible;
  };
  consider(outcomes.less, isNe || kind == OpKind::Lt || kind == OpKind::Le);
  consider(outcomes.greater, isNe || kind == OpKind::Gt || kind == OpKind::Ge);
  consider(outcomes.equal,
           kind == OpKind::Eq || kind == OpKind::Le || kind == OpKind::Ge);
  consider(outcomes.unordered, isNe);
  return {!mayFail, mayHold};
}

Range compare(OpKind kind, const Range &x, const Range &y, DType dtype) {
  if (eitherUndefined(x, y))
    return Range::undefined();
  return compareOutcomes(kind, {.less = x.least(dtype) < y.greatest(dtype),
                                .equal = x.low <= y.high && y.low <= x.high,
                                .greater = x.greatest(dtype) > y.least(dtype),
                                .unordered = false});
}

} // namespace tilefuzz::oracle
