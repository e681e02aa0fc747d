// Hands floats to the target, if there is one, and the rest to exact
// arithmetic.

#include "oracle/simulation/Units.h"

#include "oracle/Atomics.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::oracle {

using namespace program;

Register Units::apply(OpKind kind, DType dtype, const Register &x,
                      const Register &y, const Register &z) {
  if (target && isFloat(dtype) && info(kind).form != OpForm::Compare)
    return target->apply(kind, dtype, x, y, z);
  return Register::of(realResult(kind, dtype, x.value, y.value, z.value));
}

Register Units::lane(const Op &op,
                     llvm::function_ref<const Register &(ValueId)> operandAt) {
  auto operand = [&](size_t at) -> const Register & {
    return operandAt(op.operands[std::min(at, op.operands.size() - 1)]);
  };
  DType from = program.typeOf(op.operands[0]).dtype,
        to = program.typeOf(op.result()).dtype;
  Real first = operand(0).value;
  if (op.kind == OpKind::Where)
    return {Addend(operand(first != 0 ? 1 : 2))};
  if (op.kind == OpKind::Bitcast)
    return Register::of(decodeReal(to, encodeReal(from, first)));
  if (op.kind != OpKind::Cast)
    return apply(op.kind, from, operand(0), operand(1), operand(2));
  if (isInteger(to))
    return Register::of(decodeReal(to, encodeReal(to, first)));
  return Register::of(
      target ? target->cast(first, from, to, op.attributes.rounding) : first);
}

Register Units::dot(const Op &op, llvm::ArrayRef<std::pair<Real, Real>> pairs,
                    const Register &accumulator) {
  DType dtype = op.kind == OpKind::DotScaled
                    ? DType::BF16
                    : program.typeOf(op.operands[0]).dtype;
  if (target && isFloat(dtype))
    return target->dot(pairs, accumulator, dtype, op.attributes.precision);
  Real sum = 0;
  for (auto [x, y] : pairs)
    sum += x * y;
  return apply(OpKind::Add, accumulatorOf(dtype), Register::of(sum),
               accumulator);
}

Register Units::reduce(const Op &op, const Registers &line) {
  DType dtype = program.typeOf(op.operands[0]).dtype;
  if (op.form() == OpForm::ArgReduce) {
    auto key = [&](const Register &x) {
      return op.kind == OpKind::ArgMin ? x.value : -x.value;
    };
    return Register::of(std::ranges::min_element(line, {}, key) - line.begin());
  }
  if (op.kind == OpKind::ReduceSum && target && isFloat(dtype))
    return target->sum({line.begin(), line.end()}, dtype);
  OpKind extreme = op.kind == OpKind::ReduceMax ? OpKind::Max : OpKind::Min;
  Register result = Register::of(line.front().value);
  for (const Register &next : llvm::drop_begin(line))
    result = apply(op.kind == OpKind::ReduceSum ? OpKind::Add : extreme, dtype,
                   result, next);
  return result;
}

Registers Units::applyCombiner(const Block &body, const Registers &earlier,
                               const Registers &later) {
  scalars.resize(program.values.size());
  // A combiner's adds are not regrouped with those that made its operands.
  for (auto [argument, value] : llvm::zip_equal(
           body.arguments, llvm::concat<const Register>(earlier, later)))
    scalars[argument] = {Addend(value)};
  auto scalarAt = [&](ValueId value) -> const Register & {
    return scalars[value];
  };
  for (const Op &op : body.ops)
    scalars[op.result()] =
        op.kind == OpKind::Const
            ? Register::of(decodeReal(program.typeOf(op.result()).dtype,
                                      op.attributes.literal))
            : lane(op, scalarAt);
  Registers results;
  for (ValueId value : body.yields)
    results.push_back(scalars[value]);
  return results;
}

void Units::bracket(const Op &op, llvm::MutableArrayRef<Registers> line) {
  if (line.size() == 1)
    return;
  size_t cut = 1 + random.below(line.size() - 1);
  bracket(op, line.take_front(cut));
  bracket(op, line.drop_front(cut));
  for (Registers &step :
       line.drop_front(op.kind == OpKind::Scan ? cut : line.size() - 1))
    step = applyCombiner(op.regions.front(), line[cut - 1], step);
}

void Units::combine(const Op &op, llvm::MutableArrayRef<Registers> line) {
  if (op.kind == OpKind::Reduce)
    shuffle(line, random);
  for (Register &first : line.front())
    first.terms = nullptr;
  bracket(op, line);
}

Real Units::atomic(const Op &op, Real contents, Real operand) {
  DType dtype = program.typeOf(op.operands[1]).dtype;
  if (op.kind == OpKind::AtomicXchg)
    return operand;
  if (target && isFloat(dtype) && throughPointers(op.kind) == OpKind::AtomicAdd)
    return target->atomicAdd(contents, operand, dtype);
  return realResult(combinedBy(op.kind), dtype, contents, operand);
}

} // namespace tilefuzz::oracle
