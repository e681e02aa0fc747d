// The message for each rule that one lane can break.

#include "oracle/Breaches.h"

#include "oracle/Access.h"
#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using program::OpKind;
using Breach = std::optional<UndefinedOp>;

static Breach ofShift(const Range &count, DType dtype) {
  if (count.isUndefined() || canShift(count, dtype))
    return std::nullopt;
  return UndefinedOp(fmt::format("shifts by {}, which is not from 0 to {}",
                                 toString(count, dtype), bitWidth(dtype) - 1),
                     !count.isExact());
}

static Breach ofDivision(const Range &x, const Range &y, DType dtype) {
  if (canDivide(x, y, dtype))
    return std::nullopt;
  if (y.isUndefined())
    return UndefinedOp("divides by a lane that was masked off");
  if (y.contains(0))
    return UndefinedOp(y.isExact() ? "divides by zero" : "may divide by zero",
                       !y.isExact());
  return UndefinedOp("may divide the least integer by -1",
                     /*dependsOnRounding=*/!x.isExact() || !y.isExact());
}

static Breach ofCast(const Enclosure &x, DType from, DType to) {
  if (x.isUndefined())
    return std::nullopt;
  return UndefinedOp(
      fmt::format("gets {}, which {} cannot hold", toString(x, from), name(to)),
      !x.isExact());
}

static Breach ofClamp(const Enclosure &low, const Enclosure &high,
                      DType dtype) {
  if (!compare(OpKind::Le, low, high).contains(0))
    return std::nullopt;
  bool isCertain = low.isExact() && high.isExact();
  return UndefinedOp(fmt::format("has the bounds {} and {}, which {} in order",
                                 toString(low, dtype), toString(high, dtype),
                                 isCertain ? "are not" : "may not be"),
                     !isCertain);
}

static Breach ofGather(const Range &index, int64_t extent) {
  if (index.isUndefined())
    return cannotSteer(index, "an index");
  if (index.low >= 0 && index.high < extent)
    return std::nullopt;
  return UndefinedOp(fmt::format("has the index {}, which is not from 0 to {}",
                                 toString(index, DType::I32), extent - 1),
                     !index.isExact());
}

Breach findBreach(const program::Op &op, llvm::ArrayRef<Tile> values,
                  const Tile &result) {
  using enum OpKind;
  bool mayBreach =
      op.kind == Gather || op.kind == Clamp ||
      (result.integers && (llvm::is_contained({Shl, Shr, Div, Rem}, op.kind) ||
                           (op.kind == Cast && values[op.operands[0]].floats)));
  if (!mayBreach)
    return std::nullopt;
  const Tile &x = values[op.operands.front()], &y = values[op.operands.back()];
  DType dtype = x.type.dtype;
  auto breachAt = [&](int64_t lane) {
    if (op.kind == Gather)
      return ofGather(y.integers[lane], x.type.shape[op.attributes.axis]);
    if (op.kind == Clamp)
      return ofClamp(values[op.operands[1]].floats[lane], y.floats[lane],
                     dtype);
    if (op.kind == Cast)
      return ofCast(x.floats[lane], dtype, result.type.dtype);
    if (op.kind == Shl || op.kind == Shr)
      return ofShift(y.integers[lane], dtype);
    return ofDivision(x.integers[lane], y.integers[lane], dtype);
  };
  int64_t count = std::max(result.floats.stored(), result.integers.stored());
  for (int64_t lane = 0; lane < count; ++lane)
    if (result.isUndefined(lane))
      if (Breach breach = breachAt(lane))
        return breach;
  return std::nullopt;
}

Breach findFalseHint(const Tile &x, int64_t multiple, int64_t contiguous) {
  if (multiple == 1 && contiguous == 1)
    return std::nullopt;
  for (int64_t lane = 0; lane < x.size(); ++lane) {
    if (!x.integers[lane].isExact())
      return cannotSteer(x.integers[lane], "an element");
    int64_t value = x.integers[lane].low;
    bool startsRun = lane % contiguous == 0;
    if (startsRun && value % multiple != 0)
      return UndefinedOp(
          fmt::format("is false: element {} is {}, which is no multiple of {}",
                      lane, value, multiple));
    if (!startsRun && Wide(value) - 1 != x.integers[lane - 1].low)
      return UndefinedOp(fmt::format("is false: element {} is {}, after {}",
                                     lane, value, x.integers[lane - 1].low));
  }
  return std::nullopt;
}

Breach findFalseAssumption(const Range &condition) {
  if (!condition.isExact())
    return cannotSteer(condition, "a condition");
  return condition.low ? Breach() : UndefinedOp("is false");
}

} // namespace tilefuzz::oracle
