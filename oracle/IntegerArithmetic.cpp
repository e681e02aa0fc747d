// Computes the ends of a range without overflow, and then wraps them.

#include "oracle/IntegerArithmetic.h"

#include "oracle/UndefinedOp.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace tilefuzz::oracle {

using program::OpKind;
using Wide = __int128_t;

Range wrap(Wide low, Wide high, DType dtype) {
  assert(dtype != DType::I1 && "an i1 has no arithmetic");
  int64_t first = llvm::SignExtend64(uint64_t(low), bitWidth(dtype));
  int64_t last = llvm::SignExtend64(uint64_t(high), bitWidth(dtype));
  return Wide(last) - first == high - low ? Range{first, last}
                                          : Range::all(dtype);
}

static bool eitherUndefined(const Range &x, const Range &y) {
  return x.isUndefined() || y.isUndefined();
}

/// For an operation that is monotonic in each operand.
template <typename Operation>
static Range atCorners(const Range &x, const Range &y, DType dtype,
                       Operation operation) {
  if (x.isExact() && y.isExact())
    return Range::exactly(llvm::SignExtend64(
        uint64_t(operation(Wide(x.low), y.low)), bitWidth(dtype)));
  if (eitherUndefined(x, y))
    return Range::undefined();
  auto [low, high] = std::minmax(
      {operation(Wide(x.low), y.low), operation(Wide(x.low), y.high),
       operation(Wide(x.high), y.low), operation(Wide(x.high), y.high)});
  return wrap(low, high, dtype);
}

Range add(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, std::plus());
}

Range subtract(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, std::minus());
}

Range multiply(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, std::multiplies());
}

Range minimum(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, [](Wide a, Wide b) { return std::min(a, b); });
}

Range maximum(const Range &x, const Range &y, DType dtype) {
  return atCorners(x, y, dtype, [](Wide a, Wide b) { return std::max(a, b); });
}

static void checkDivision(const Range &x, const Range &y, DType dtype) {
  if (y.isUndefined())
    throw UndefinedOp("divides by a lane that was masked off");
  if (y.contains(0))
    throw UndefinedOp(y.isExact() ? "divides by zero" : "may divide by zero");
  if (y.contains(-1) && (x.isUndefined() || x.low == Range::all(dtype).low))
    throw UndefinedOp("may divide the least integer by -1");
}

Range divide(const Range &x, const Range &y, DType dtype) {
  checkDivision(x, y, dtype);
  return atCorners(x, y, dtype,
                   [](Wide a, int64_t b) -> Wide { return int64_t(a) / b; });
}

Range remainder(const Range &x, const Range &y, DType dtype) {
  checkDivision(x, y, dtype);
  if (x.isUndefined())
    return x;
  if (y.isExact() && x.low / y.low == x.high / y.low)
    return {x.low % y.low, x.high % y.low};
  int64_t most = y.low > 0 ? y.high - 1 : -(y.low + 1);
  return {std::clamp<int64_t>(x.low, -most, 0),
          std::clamp<int64_t>(x.high, 0, most)};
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
  Range result = bitwise(x, y, dtype, std::bit_and());
  if (result.low < result.high)
    for (const Range &operand : {x, y})
      if (operand.low >= 0)
        result = {0, std::min(result.high, operand.high)};
  return result;
}

Range bitOr(const Range &x, const Range &y, DType dtype) {
  Range result = bitwise(x, y, dtype, std::bit_or());
  if (result.low == 0)
    result.low = std::max(x.low, y.low);
  return result;
}

Range bitXor(const Range &x, const Range &y, DType dtype) {
  return bitwise(x, y, dtype, std::bit_xor());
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

Range compare(OpKind kind, const Range &x, const Range &y) {
  if (eitherUndefined(x, y))
    return Range::undefined();
  return compareOutcomes(kind, {.less = x.low < y.high,
                                .equal = x.low <= y.high && y.low <= x.high,
                                .greater = x.high > y.low,
                                .unordered = false});
}

} // namespace tilefuzz::oracle
