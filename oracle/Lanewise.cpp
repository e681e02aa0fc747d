// Dispatches the elementwise forms, and builds `fma` and `clamp` from simpler
// ops.

#include "oracle/FloatArithmetic.h"
#include "oracle/Ops.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using program::OpForm;
using program::OpKind;

static Lanes<Enclosure> unitedWhere(const Lanes<bool> &condition,
                                    const Lanes<Enclosure> &always,
                                    const Lanes<Enclosure> &extra) {
  return mapLanes([](bool holds, const Enclosure &a,
                     const Enclosure &b) { return holds ? a | b : a; },
                  condition, always, extra);
}

static Tile fma(const Tile &x, const Tile &y, const Tile &z,
                const Contract &contract) {
  const Format &format = Format::of(x.type.dtype);
  auto apply = [&](const Enclosure &a, const Enclosure &b, const Enclosure &c) {
    return multiplyAdd(a, b, c, format);
  };
  Tile result{x.type, mapLanes(apply, x.floats, y.floats, z.floats)};
  if (!contract.fusesMultiplyAdd)
    return result;
  // Compilers turn it into an add if a factor is 1, and into a multiply if the
  // addend is zero. Either may then fuse with its neighbours.
  Lanes<bool> simplifies = mapLanes(
      [](const Enclosure &a, const Enclosure &b, const Enclosure &c) {
        return a.isUnit() || b.isUnit() || c.isZero();
      },
      x.floats, y.floats, z.floats);
  if (!llvm::is_contained(simplifies, true))
    return result;
  Tile apart = elementwise(
      OpKind::Add, elementwise(OpKind::Mul, x, y, contract), z, contract);
  result.floats = unitedWhere(simplifies, result.floats, apart.floats);
  result.unrounded = unitedWhere(simplifies, result.floats, addends(apart));
  return result;
}

static Tile clamp(const Tile &x, const Tile &low, const Tile &high,
                  const Contract &contract) {
  Tile lowest = low;
  lowest.floats = mapLanes(
      [](const Enclosure &first, const Enclosure &last) {
        return compare(OpKind::Le, first, last).contains(0)
                   ? Enclosure::undefined()
                   : first;
      },
      low.floats, high.floats);
  Tile result =
      elementwise(OpKind::Min, elementwise(OpKind::Max, x, lowest, contract),
                  high, contract);
  Lanes<bool> mayBeNaN = mapLanes(
      [](const Enclosure &set) { return set.may(Enclosure::NaN); }, x.floats);
  if (contract.propagatesNaN || !llvm::is_contained(mayBeNaN, true))
    return result;
  result.floats = unitedWhere(mayBeNaN, result.floats, high.floats);
  if (result.unrounded)
    result.unrounded = unitedWhere(mayBeNaN, result.unrounded, high.floats);
  result.sums = {};
  return result;
}

static Tile ternary(OpKind kind, const Tile &x, const Tile &y, const Tile &z,
                    const Contract &contract) {
  Tile result =
      kind == OpKind::Fma ? fma(x, y, z, contract) : clamp(x, y, z, contract);
  if (x.filler && y.filler && z.filler)
    result.filler = mapLanes([](bool a, bool b, bool c) { return a && b && c; },
                             x.filler, y.filler, z.filler);
  return result;
}

Tile lanewise(const program::Op &op, llvm::ArrayRef<Tile> values, DType dtype,
              const Contract &contract) {
  assert(isElementwise(op.form()));
  const Tile &first = values[op.operands.front()],
             &last = values[op.operands.back()];
  if (op.form() == OpForm::Where)
    return select(first, values[op.operands[1]], last);
  if (op.form() == OpForm::Ternary)
    return ternary(op.kind, first, values[op.operands[1]], last, contract);
  if (op.form() == OpForm::Bitcast)
    return bitcast(first, dtype);
  Tile result = op.form() == OpForm::Cast
                    ? cast(first, dtype, op.attributes.rounding, contract)
                    : elementwise(op.kind, first, last, contract);
  result.hidesProduct =
      result.integers && (first.hidesProduct || last.hidesProduct);
  return result;
}

} // namespace tilefuzz::oracle
